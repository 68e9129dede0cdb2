// The one HTTP call that a reservation buys, and what its answer proves.

import type { IDataObject, IExecuteFunctions, IHttpRequestMethods, IHttpRequestOptions } from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

export interface Reservation {
	operation: string;
	attempt: string;
	idempotency_key: string;
	idempotency_header?: string;
	content: IDataObject;
	expires_in_ms: number;
}

export interface Report extends IDataObject {
	outcome: 'confirmed' | 'not_applied' | 'refused' | 'unknown';
	external_id?: string;
	record?: IDataObject;
	detail?: string;
}

/** With these, no byte of the request has left. */
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];
const LONGEST_ID = 255;
const LONGEST_DETAIL = 2000;

export class Destination {
	/** How long the last answer asked to be left alone. */
	retryAfterMs = 0;

	private constructor(
		private readonly node: IExecuteFunctions,
		private readonly request: IHttpRequestOptions,
		private readonly credentialType: string,
		private readonly idField: string,
	) {}

	/** Call it before reserving, so that a mistake in the node's settings spends no reservation. */
	static async of(node: IExecuteFunctions, item: number): Promise<Destination> {
		const text = (name: string): string => String(node.getNodeParameter(name, item, '') ?? '').trim();
		const refuse = (why: string): never => {
			throw new NodeOperationError(node.getNode(), why, { itemIndex: item });
		};
		const [url, credentialType] = [text('url'), text('authentication')];
		if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) refuse(`"${url}" is not an http or https address`);
		const named = node.getNodeParameter('options.headers.header', item, []) as Array<{ name: string; value: string }>;
		const headers = Object.fromEntries(named.map(({ name, value }) => [name.trim(), String(value)]));
		const request: IHttpRequestOptions = { method: text('method') as IHttpRequestMethods, url, headers };
		if (credentialType !== 'none') {
			const credential = await node.getCredentials(credentialType, item);
			if (!allows(credential, new URL(url).hostname)) refuse(`The credential may not be sent to ${new URL(url).hostname}`);
			// n8n applies every other kind by itself.
			if (credentialType === 'httpBasicAuth') request.auth = { username: String(credential.user), password: String(credential.password) };
		}
		return new Destination(node, request, credentialType, text('idField'));
	}

	/** Never throws: whatever happens must be reported. `askedAt` is when the reservation was asked for. */
	async call(reservation: Reservation, askedAt: number): Promise<Report> {
		const deadline = askedAt + reservation.expires_in_ms;
		const timeout = deadline - Date.now();
		if (!(timeout > 0)) return { outcome: 'not_applied', detail: 'The reservation ran out before the call was made.' };
		const key = reservation.idempotency_header && { [reservation.idempotency_header]: reservation.idempotency_key };
		// n8n may first take long to fetch an OAuth token. This runs when it is about to send.
		const toJSON = (): IDataObject => {
			if (Date.now() < deadline) return reservation.content;
			throw new NodeOperationError(this.node.getNode(), 'The reservation ran out');
		};
		const request: IHttpRequestOptions = {
			...this.request,
			headers: { 'Content-Type': 'application/json', ...this.request.headers, ...key },
			body: { toJSON },
			json: true,
			timeout,
			// To follow a redirect would be to send again.
			disableFollowRedirect: true,
			// n8n renews an OAuth token only on a 401 that is thrown.
			ignoreHttpStatusErrors: this.credentialType !== 'constanciaServiceOAuth2Api',
			returnFullResponse: true,
		};
		try {
			const { helpers } = this.node;
			const { statusCode, headers, body } = await (this.credentialType === 'none'
				? helpers.httpRequest(request)
				: helpers.httpRequestWithAuthentication.call(this.node, this.credentialType, request));
			this.retryAfterMs = waitIn(headers?.['retry-after']);
			return statusCode >= 200 && statusCode < 300 ? this.success(statusCode, body) : failure(statusCode, body);
		} catch (error) {
			const { httpCode, code, message, description } = error as Record<string, string | undefined>;
			const [cause, detail] = [httpCode ?? code ?? '', [message, description].filter(Boolean).join(': ')];
			if (NEVER_CONNECTED.includes(cause)) return { outcome: 'not_applied', detail };
			return /^\d{3}$/.test(cause) ? failure(Number(cause), detail) : { outcome: 'unknown', detail };
		}
	}

	private success(status: number, body: unknown): Report {
		const record = typeof body === 'object' && body !== null && !Array.isArray(body) ? (body as IDataObject) : undefined;
		if (this.idField === '') return { outcome: 'confirmed', record };
		const id = this.idField.split(/[./]/).filter(Boolean).reduce((value, step) => (value as IDataObject | undefined)?.[step], body);
		// JavaScript has rounded a larger number, and the wrong ID would name another record.
		if ((typeof id === 'string' && id.trim() !== '' && id.length <= LONGEST_ID) || Number.isSafeInteger(id)) {
			return { outcome: 'confirmed', external_id: String(id), record };
		}
		// Some services answer 200 to a failure.
		return { outcome: 'unknown', detail: `The answer has no usable ID at "${this.idField}". ${words(status, body)}` };
	}
}

/** A 408 or a 409 can follow a write that took effect. */
function failure(status: number, body: unknown): Report {
	const isRefusal = status >= 400 && status < 500 && status !== 408 && status !== 409;
	return { outcome: status === 429 ? 'not_applied' : isRefusal ? 'refused' : 'unknown', detail: words(status, body) };
}

/** Seconds, or a date. */
function waitIn(retryAfter: string | undefined): number {
	return (Number(retryAfter) * 1000 || Date.parse(retryAfter ?? '') - Date.now()) || 0;
}

function words(status: number, body: unknown): string {
	return `HTTP ${status}: ${typeof body === 'string' ? body : JSON.stringify(body)}`.slice(0, LONGEST_DETAIL);
}

/** The credential's own "Allowed HTTP Request Domains". */
function allows({ allowedHttpRequestDomains: mode, allowedDomains }: IDataObject, host: string): boolean {
	const matches = (domain: string): boolean => (domain.startsWith('*.') ? host.endsWith(domain.slice(1)) : host === domain);
	return mode === 'domains' ? String(allowedDomains).toLowerCase().split(/\s*,\s*/).some(matches) : mode !== 'none';
}
