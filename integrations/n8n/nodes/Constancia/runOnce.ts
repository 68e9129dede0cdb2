// Run Once: Constancia makes the calls, and the node waits for the result.

import type { IExecuteFunctions } from 'n8n-workflow';

import type { Operation, Server, Stage, Workflow } from '../shared/server';
import { eventOf } from './event';
import { Output, outputUntilDone, summary, type Result } from './result';

interface EventAnswer {
	outcome: string;
	operation: Operation | null;
}

export async function runOnce(node: IExecuteFunctions, item: number, server: Server, workflow: Workflow, waitSeconds: number): Promise<Result> {
	const sent = { ...eventOf(node, item, workflow), waitSeconds };
	const { body } = await server.ask<EventAnswer>('POST', ['workflows', workflow.name, 'events'], [200, 422], sent);
	const { outcome, operation } = body;
	if (!operation) {
		// A duplicate without an operation has a key that was imported as done.
		return { output: outcome === 'duplicate' ? Output.Done : undefined, json: { outcome } };
	}
	const stages = operation.stages.map(({ name, state, external_id, fields }) => [name, { state, external_id, fields }]);
	const json = { outcome, ...summary(server, operation), stages: Object.fromEntries(stages) };
	// Whatever was done, was done with other data.
	if (outcome === 'conflict') return { output: Output.NeedsPerson, json: { ...json, reason: 'conflict' } };
	if (operation.state === 'completed' && operation.stages.some(wasSkipped)) return { output: Output.NeedsPerson, json: { ...json, reason: 'skipped' } };
	return { output: operation.state === 'completed' ? Output.Done : outputUntilDone(operation.state), json };
}

/** By a person, and not by its own `when`. */
function wasSkipped({ state, rules = [], items }: Stage): boolean {
	const isLeftOut = rules.some(({ setting, holds }) => setting === 'when' && !holds);
	return (state === 'skipped' && !isLeftOut) || (items?.skipped ?? 0) > 0;
}
