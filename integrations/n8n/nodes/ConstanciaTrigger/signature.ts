// Standard Webhooks, as Constancia signs its callbacks.

import { createHmac, timingSafeEqual } from 'node:crypto';

const TOLERANCE_SECONDS = 5 * 60;

export function isAuthentic(secret: string, headers: Record<string, unknown>, body: Buffer): boolean {
	const [id, time, signatures] = ['id', 'timestamp', 'signature'].map((name) => String(headers[`webhook-${name}`] ?? ''));
	const key = Buffer.from(secret.trim().replace(/^whsec_/, ''), 'base64');
	const expected = Buffer.from(`v1,${createHmac('sha256', key).update(`${id}.${time}.`).update(body).digest('base64')}`);
	const matches = (given: Buffer): boolean => given.length === expected.length && timingSafeEqual(given, expected);
	const isFresh = Math.abs(Date.now() / 1000 - Number(time)) <= TOLERANCE_SECONDS;
	return key.length > 0 && isFresh && signatures.split(' ').some((signature) => matches(Buffer.from(signature)));
}
