// The built nodes, against a real Constancia and a service that counts its calls. `scripts/n8n check` starts the first.

import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, test } from 'node:test';
import { json } from 'node:stream/consumers';

import { Constancia } from '../dist/nodes/Constancia/Constancia.node.js';
import { ConstanciaTrigger } from '../dist/nodes/ConstanciaTrigger/ConstanciaTrigger.node.js';
import { context, credential } from './n8n.mjs';

/** The first word of a key says how the service answers it. */
const calls = [];
const idempotencyKeys = [];
const service = createServer(async (request, response) => {
	const key = (await json(request)).for;
	calls.push(key);
	idempotencyKeys.push(request.headers['x-once']);
	const [move, answer] = [key.split('-')[0], (status, body) => response.writeHead(status, { location: '/' }).end(body)];
	if (move === 'lost') request.socket.destroy();
	else if (move === 'busy' && callsFor(key) === 1) answer(429, '{}');
	else if (move === 'later') response.writeHead(429, { 'retry-after': '600' }).end();
	else if (move === 'once' && callsFor(key) === 1) request.socket.destroy();
	else if (move === 'noid') answer(200, '{"ok":false}');
	else if (move === 'huge') answer(201, '{"id":12345678901234567890}');
	else answer(Number(move) || 201, `{"id":${calls.length}}`);
});
await once(service.listen(0, '127.0.0.1'), 'listening');
after(() => service.close().closeAllConnections());

const callsFor = (key) => calls.filter((it) => it === key).length;
const usual = {
	operation: 'guardedRequest',
	workflow: 'follow-up',
	stage: 'task',
	request: 'event',
	event: (item) => item,
	method: 'POST',
	url: `http://127.0.0.1:${service.address().port}/tasks`,
	authentication: 'none',
	idField: 'id',
};

async function run(items, parameters = {}, settings = {}) {
	const given = items.map((item) => (typeof item === 'string' ? { request_id: item } : item));
	const outputs = await new Constancia().execute.call(context({ items: given, parameters: { ...usual, ...parameters }, ...settings }));
	const [done, waiting, person] = outputs.map((output) => output.map(({ json }) => json));
	return { done, waiting, person };
}

test('runs at once and runs again make one call, and all learn its record', async () => {
	const runs = [...(await Promise.all([run(['fine-1']), run(['fine-1']), run(['fine-1'])])), await run(['fine-1'])];
	assert.equal(new Set(runs.map(({ done }) => done[0].external_id)).size, 1);
	assert.deepEqual([runs.filter(({ done }) => done[0].called).length, callsFor('fine-1')], [1, 1]);
});

test('only proof of success is done, and nothing else is called again', async () => {
	const unknown = ['lost-1', '500-1', '409-1', '408-1', '307-1', 'noid-1', 'huge-1'];
	for (const round of [1, 2]) {
		const { done, person } = await run([...unknown, '422-1']);
		assert.deepEqual([done, person.map(({ reason }) => reason)], [[], [...unknown.map(() => 'outcome_unknown'), 'refused']], `${round}`);
	}
	assert.deepEqual([...unknown, '422-1'].map(callsFor), Array(8).fill(1));
});

test('proof of no effect is tried again', async () => {
	assert.deepEqual([(await run(['busy-1'])).done.length, callsFor('busy-1')], [1, 2]);
	const closed = createServer();
	await once(closed.listen(0, '127.0.0.1'), 'listening');
	const url = `http://127.0.0.1:${closed.address().port}`;
	await once(closed.close(), 'close');
	assert.equal((await run(['fine-2'], { url, 'options.waitSeconds': 0 })).waiting[0].outcome, 'not_applied');
	assert.deepEqual([(await run(['fine-2'])).done.length, callsFor('fine-2')], [1, 1]);
});

test('a service that asks for a long wait is left alone', async () => {
	assert.deepEqual([(await run(['later-1'])).waiting.length, callsFor('later-1')], [1, 1]);
});

test('a resend carries the key in the header that the destination declares', async () => {
	assert.equal((await run(['once-9'], { workflow: 'keyed' })).done.length, 1);
	const [first, second] = idempotencyKeys.slice(-2);
	assert.deepEqual([callsFor('once-9'), /^cst-/.test(first), second], [2, true, first]);
});

test('no call leaves once its reservation has run out', async () => {
	const credentials = { constanciaServiceOAuth2Api: { token: new Promise((resolve) => setTimeout(resolve, 2500, 'slow')) } };
	const { done } = await run(['fine-12'], { workflow: 'keyed', authentication: 'constanciaServiceOAuth2Api', 'options.waitSeconds': 0 }, { credentials });
	assert.deepEqual([done, callsFor('fine-12')], [[], 0]);
});

test('other data under a done key, an approval and an ignored event are not done', async () => {
	const items = ['fine-3', { request_id: 'fine-3', more: 1 }, { request_id: 'fine-4', large: 1 }, { request_id: 'fine-5', skip: 1 }];
	const { done, waiting, person } = await run(items);
	assert.deepEqual([done.length, waiting, person.map(({ code }) => code)], [1, [], ['conflict', 'needs_approval']]);
	assert.deepEqual(['fine-3', 'fine-4', 'fine-5'].map(callsFor), [1, 0, 0]);
});

test('a key that is empty or changes with the run is refused, with the reason', async () => {
	for (const [item, parameters, words] of [
		[' ', {}, /is empty/],
		['fine-6', { key: (item) => item.missing }, /is empty/],
		['9001', {}, /execution's ID/],
		[{}, { key: '={{ $execution.id }}-x' }, /changes when the flow runs again/],
		[{}, { key: '={{ new Date().toISOString() }}' }, /changes when the flow runs again/],
		[{}, { event: '{ "request_id": "run-{{ $execution.id }}" }' }, /changes when the flow runs again/],
		['fine-6', { key: 'other' }, /the event has another/],
		[{ request_id: [1] }, {}, /list or an object/],
	]) {
		await assert.rejects(run([item], parameters), words);
	}
	assert.deepEqual([(await run([{}], { key: 'fine-7' })).done.length, callsFor('fine-7'), callsFor('fine-6')], [1, 1, 0]);
});

test('an error never leaves by Done, and holds up no other item', async () => {
	const { done, person } = await run(['', 'fine-8'], {}, { continues: true });
	assert.deepEqual([done.length, person.map(Object.keys)], [1, [['error']]]);
	const wrongToken = { continues: true, credentials: { constanciaApi: { ...credential, token: 'cst_wrong' } } };
	assert.match((await run(['fine-9'], {}, wrongToken)).person[0].error, /401/);
	await assert.rejects(run(['lost-2', 'fine-9'], { 'options.failUnlessDone': true }), /Not done: outcome_unknown/);
	assert.deepEqual(['lost-2', 'fine-9'].map(callsFor), [1, 1]);
});

test('a mistake in the settings spends no reservation', async () => {
	await assert.rejects(run(['fine-10'], { url: 'crm.example.com' }), /not an http/);
	const credentials = { httpBearerAuth: { allowedHttpRequestDomains: 'domains', allowedDomains: '*.example.com' } };
	await assert.rejects(run(['fine-10'], { authentication: 'httpBearerAuth' }, { credentials }), /may not be sent/);
	await assert.rejects(run(['fine-10'], {}, { node: { alwaysOutputData: true } }), /Always Output Data/);
	const [{ called, operation }] = (await run(['fine-10'])).done;
	assert.equal(called, true);
	await assert.rejects(run([{}], { workflow: 'keyed', request: 'operation', operationId: operation }), /is of follow-up, not keyed/);
});

test('Run Once gives the record, and sorts what is not done', async () => {
	const items = ['once-1', 'once-1', { request_id: 'once-2', large: 1 }, { request_id: 'once-3', skip: 1 }, { request_id: 'once-1', more: 1 }];
	const { done, person } = await run(items, { operation: 'runOnce', workflow: 'enquiry' });
	assert.deepEqual(done.map(({ outcome, stages }) => [outcome, stages.task.external_id]), [['created', '4711'], ['duplicate', '4711']]);
	assert.deepEqual(person.map(({ state }) => state), ['awaiting_approval', 'needs_review']);
	assert.equal((await run(['once-4'], { operation: 'runOnce', 'options.waitSeconds': 0.2 })).waiting.length, 1);
});

test('Run Once does not take a stage that a person skipped for done', async () => {
	const { done, person } = await run(['skipped-1'], { operation: 'runOnce', workflow: 'enquiry' });
	assert.deepEqual([done, person.map(({ reason }) => reason)], [[], ['skipped']]);
});

test('the trigger takes only a fresh callback with our signature', async () => {
	const { operation } = (await run(['fine-11'])).done[0];
	const body = { type: 'operation.finished', data: { operation } };
	const rawBody = Buffer.from(JSON.stringify(body));
	const deliver = async ({ key = 'secret', own = key, age = 0, events = ['finished'] }) => {
		const time = Math.round(Date.now() / 1000) - age;
		const signature = createHmac('sha256', key).update(`ann_1.${time}.${rawBody}`).digest('base64');
		let status = 200;
		const { workflowData } = await new ConstanciaTrigger().webhook.call({
			...context({ parameters: { events }, credentials: { constanciaApi: { ...credential, callbackSecret: `whsec_${btoa(own)}` } } }),
			getHeaderData: () => ({ 'webhook-id': 'ann_1', 'webhook-timestamp': `${time}`, 'webhook-signature': `v1,old v1,${signature}` }),
			getBodyData: () => body,
			getRequestObject: () => ({ rawBody }),
			getResponseObject: () => ({ status: (code) => ({ json: () => (status = code) }) }),
		});
		return [status, workflowData?.[0][0].json.key];
	};
	assert.deepEqual(await deliver({}), [200, ['fine-11']]);
	assert.deepEqual(await deliver({ events: ['held'] }), [200, undefined]);
	for (const wrong of [{ own: 'another' }, { age: 600 }, { key: '' }]) assert.deepEqual(await deliver(wrong), [401, undefined]);
});
