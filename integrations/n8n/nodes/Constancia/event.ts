// The event that an item becomes, with a key that is the same on every run.

import type { IDataObject, IExecuteFunctions } from 'n8n-workflow';
import { deepCopy, jsonParse, NodeOperationError } from 'n8n-workflow';

import type { Sent, Workflow } from '../shared/server';

const HEADER = 'header:';
const CHANGES_EACH_RUN = /\$execution\s*\.\s*id|\$executionId|\$now\b|\$today\b|Date(Time)?\.now|new Date\(\s*\)|Math\.random|\$fromAI/i;
const ADVICE = 'The key must name the request itself, such as an order number, so that it is the same on every run.';

export function eventOf(node: IExecuteFunctions, item: number, workflow: Workflow): Sent {
	const refuse = (why: string): never => {
		throw new NodeOperationError(node.getNode(), why, { itemIndex: item, description: ADVICE });
	};
	const [body, headers] = [dataOf(node, item), {} as Record<string, string>];
	const typed = node.getNodeParameter('key', item, '') ?? '';
	const expression = String(node.getNode().parameters.key ?? '');
	// In the event it would be part of the key, or else make each repeat a conflict.
	for (const name of ['key', 'event']) {
		const [changing] = String(node.getNode().parameters[name] ?? '').match(CHANGES_EACH_RUN) ?? [];
		if (changing) refuse(`The ${name} is made from ${changing}, which changes when the flow runs again`);
	}

	// Once a key is asked for, an empty one must not fall back on whatever the item holds.
	if (expression.trim() !== '') {
		const [place, ...others] = workflow.key;
		const key = checked(typed, 'The key', node, refuse);
		if (place === undefined || others.length > 0) {
			refuse(`The key of ${workflow.name} is not one field: leave Key empty, and put its fields in the event`);
		} else if (place.startsWith(HEADER)) {
			headers[place.slice(HEADER.length)] = key;
		} else if (String(valueAt(body, place) ?? setAt(body, place, key)) !== key) {
			refuse(`The key is "${key}", but the event has another at ${place}`);
		}
	}
	for (const place of workflow.key) {
		const value = place.startsWith(HEADER) ? headers[place.slice(HEADER.length)] : valueAt(body, place);
		checked(value, `The key (${place})`, node, refuse);
	}
	return { body, headers };
}

function checked(value: unknown, what: string, node: IExecuteFunctions, refuse: (why: string) => never): string {
	if (typeof value === 'object' && value !== null) refuse(`${what} is a list or an object, and must be text or a number`);
	const key = String(value ?? '');
	if (['', 'undefined', 'null', 'NaN'].includes(key.trim())) refuse(`${what} is empty`);
	if (key.trim() === node.getExecutionId()) {
		refuse(`${what} is this execution's ID, which changes when the flow runs again. If that is chance, run it again`);
	}
	return key;
}

function dataOf(node: IExecuteFunctions, item: number): IDataObject {
	const given = node.getNodeParameter('event', item);
	const data = typeof given === 'string' ? jsonParse(given, { errorMessage: 'The event is not valid JSON' }) : given;
	if (typeof data !== 'object' || data === null || Array.isArray(data)) {
		throw new NodeOperationError(node.getNode(), 'The event must be a JSON object', { itemIndex: item });
	}
	return deepCopy(data) as IDataObject;
}

/** Of a JSON Pointer. */
function steps(pointer: string): string[] {
	return pointer.split('/').slice(1).map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

function valueAt(data: IDataObject, pointer: string): unknown {
	return steps(pointer).reduce<unknown>((value, step) => (value as IDataObject | undefined)?.[step], data);
}

function setAt(data: IDataObject, pointer: string, value: string): string {
	const path = steps(pointer);
	const holder = path.slice(0, -1).reduce((parent, step) => (parent[step] ??= {}) as IDataObject, data);
	return (holder[path[path.length - 1]] = value);
}
