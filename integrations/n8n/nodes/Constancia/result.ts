// What became of one item, and the output that it leaves by.

import type { IDataObject } from 'n8n-workflow';

import type { Operation, Server } from '../shared/server';

/** In the order of the node's outputs. */
export enum Output {
	Done,
	Waiting,
	NeedsPerson,
}

export interface Result {
	/** None for an item that the workflow's own rules leave out. */
	output?: Output;
	json: IDataObject;
}

/** Only for work that is not done. A state that this version does not know goes to a person. */
export function outputUntilDone(state: string): Output {
	return ['received', 'in_progress', 'reconciling', 'waiting'].includes(state) ? Output.Waiting : Output.NeedsPerson;
}

export function summary(server: Server, { id, state, reason }: Operation): IDataObject {
	return { operation: id, state, reason, link: server.link(id) };
}
