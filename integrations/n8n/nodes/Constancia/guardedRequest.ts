// Guarded Request: reserve, call and report, with nothing in between that n8n could retry by itself.

import type { IDataObject, IExecuteFunctions } from 'n8n-workflow';
import { NodeOperationError, sleep } from 'n8n-workflow';

import type { Operation, Reply, Sent, Server, Workflow } from '../shared/server';
import { Destination, type Report, type Reservation } from './destination';
import { eventOf } from './event';
import { Output, outputUntilDone, summary, type Result } from './result';

type Reserved = Reply<Reservation & { external_id: string | null }>;

/** Refusals that software ends within moments. */
const PASSING = ['attempt_open', 'looking_up', 'not_reached', 'rate_limited', 'stale'];
/** The workflow's own rules say that there is nothing to do. */
const LEFT_OUT = ['ignored', 'left_out'];
/** The node is set up for a stage that it cannot perform. */
const MISTAKEN = ['not_external', 'has_parts', 'is_read', 'is_batch'];
const PAUSE_MS = 1000;
const REPORT_PAUSES_MS = [500, 2000, 5000, 10_000];
/** The server keeps only what the stage's `keep` names, and takes 1 MiB. */
const LARGEST_RECORD = 200_000;

export async function guardedRequest(node: IExecuteFunctions, item: number, server: Server, workflow: Workflow, waitSeconds: number): Promise<Result> {
	const stage = node.getNodeParameter('stage', item) as string;
	const destination = await Destination.of(node, item);
	let [path, sent] = await requestOf(node, item, server, workflow);
	const until = Date.now() + waitSeconds * 1000;
	const facts: IDataObject = {};

	for (let pause = PAUSE_MS; ; pause *= 2) {
		const askedAt = Date.now();
		const { status, body }: Reserved = await server.ask('POST', [...path, 'stages', stage, 'reserve'], [200, 201, 409], sent);
		const done = { operation: body.operation, link: body.operation && server.link(body.operation) };
		if (status === 200) return { output: Output.Done, json: { ...done, external_id: body.external_id, called: false, ...facts } };
		if (LEFT_OUT.includes(body.code ?? '')) return { json: { code: body.code } };
		if (MISTAKEN.includes(body.code ?? '') || !body.operation) {
			throw new NodeOperationError(node.getNode(), `Constancia cannot reserve ${stage}: ${body.detail}`, { itemIndex: item });
		}
		// The event is stored now. To post it again would only count as a repeat.
		[path, sent] = [['operations', body.operation], {}];

		let operation: Operation;
		if (status === 201) {
			const report = await destination.call(body, askedAt);
			operation = await deliver(node, server, body, report);
			if (report.outcome === 'confirmed') {
				return { output: Output.Done, json: { ...done, external_id: report.external_id ?? null, called: true, response: report.record } };
			}
			pause = Math.max(pause, destination.retryAfterMs);
			Object.assign(facts, { called: true, outcome: report.outcome, detail: report.detail });
		} else {
			operation = await server.operation(body.operation);
			Object.assign(facts, { code: body.code, detail: facts.detail ?? body.detail });
		}

		const isPassing = status === 201 || PASSING.includes(body.code ?? '');
		const hasEnded = operation.state === 'completed' && isPassing;
		const output = body.code === 'conflict' ? Output.NeedsPerson : outputUntilDone(operation.state);
		// Only the next answer can say that this stage is done.
		if (hasEnded && pause < 8 * PAUSE_MS) continue;
		if (!isPassing || output !== Output.Waiting || operation.state === 'waiting' || Date.now() + pause > until) {
			return { output, json: { ...summary(server, operation), called: false, ...facts } };
		}
		await sleep(pause);
	}
}

/** The path that names the request, and what to send with it. */
async function requestOf(node: IExecuteFunctions, item: number, server: Server, workflow: Workflow): Promise<[string[], Sent]> {
	if (node.getNodeParameter('request', item) === 'event') return [['workflows', workflow.name], eventOf(node, item, workflow)];
	const id = String(node.getNodeParameter('operationId', item, '') ?? '').trim();
	if (!/^op_\w+$/.test(id)) throw new NodeOperationError(node.getNode(), `"${id}" is no operation's ID`, { itemIndex: item });
	const { workflow: own } = await server.operation(id);
	if (own !== workflow.name) throw new NodeOperationError(node.getNode(), `${id} is of ${own}, not ${workflow.name}`, { itemIndex: item });
	return [['operations', id], {}];
}

/** A report is safe to repeat, and counts however late it comes. */
async function deliver(node: IExecuteFunctions, server: Server, reservation: Reservation, report: Report): Promise<Operation> {
	const fits = JSON.stringify(report.record ?? {}).length <= LARGEST_RECORD;
	let [body, problem] = [fits ? report : { ...report, record: undefined }, ''];
	for (const pause of [0, ...REPORT_PAUSES_MS]) {
		await sleep(pause);
		try {
			const reply = await server.ask<Operation>('POST', ['attempts', reservation.attempt, 'report'], [200, 422], { body });
			if (reply.status === 200) return reply.body;
			// The outcome matters more than the fields, which a person can fill in.
			[body, problem] = [{ ...report, record: undefined }, String(reply.body.detail)];
		} catch (error) {
			problem = (error as Error).message;
		}
	}
	const outcome = [report.outcome, report.external_id].filter(Boolean).join(', ID ');
	throw new NodeOperationError(node.getNode(), `The call's outcome (${outcome}) could not be reported: ${problem}`, {
		description: `Constancia will treat it as unknown, so running this again repeats nothing. See ${server.link(reservation.operation)}`,
	});
}
