// The Constancia server's API, as far as the nodes use it.

import type { IAllExecuteFunctions, IDataObject, IHttpRequestMethods } from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

export const CREDENTIAL = 'constanciaApi';

const TIMEOUT_MS = 30_000;

export interface Workflow {
	name: string;
	team: string | null;
	key: string[];
	takes_tokens: boolean;
	splits: boolean;
	stages: Array<{ name: string; destination: string; external: boolean }>;
}

export interface Operation extends IDataObject {
	id: string;
	workflow: string;
	state: string;
	reason: string | null;
	stages: Stage[];
}

export interface Stage extends IDataObject {
	name: string;
	state: string;
	external_id: string | null;
	fields: IDataObject;
	rules?: Array<{ setting: string; holds: boolean }>;
	items?: { skipped: number };
}

export interface Problem {
	code?: string;
	detail?: string;
	retry_after?: number;
	operation?: string;
}

export interface Reply<Body> {
	status: number;
	body: Body & Problem;
}

export interface Sent {
	body?: IDataObject;
	headers?: Record<string, string>;
	/** How long the server may hold its answer. */
	waitSeconds?: number;
}

export class Server {
	private constructor(
		private readonly node: IAllExecuteFunctions,
		readonly url: string,
	) {}

	static async of(node: IAllExecuteFunctions): Promise<Server> {
		const { url } = await node.getCredentials<{ url: string }>(CREDENTIAL);
		return new Server(node, url.trim().replace(/\/+$/, ''));
	}

	/** Each element of `path` is one segment after `/api/v1`. A status that is not `expected` throws, with its cause. */
	async ask<Body>(method: IHttpRequestMethods, path: string[], expected: number[], sent: Sent = {}): Promise<Reply<Body>> {
		const { body, headers, waitSeconds = 0 } = sent;
		const { statusCode, body: answer } = await this.node.helpers.httpRequestWithAuthentication.call(this.node, CREDENTIAL, {
			method,
			url: `${this.url}/api/v1/${path.map(encodeURIComponent).join('/')}`,
			headers: { 'Content-Type': 'application/json', ...headers, ...(waitSeconds > 0 && { Prefer: `wait=${waitSeconds}` }) },
			body: body && JSON.stringify(body),
			json: true,
			timeout: TIMEOUT_MS + waitSeconds * 1000,
			disableFollowRedirect: true,
			ignoreHttpStatusErrors: true,
			returnFullResponse: true,
		});
		if (!expected.includes(statusCode) || typeof answer !== 'object' || answer === null) {
			const cause = answer?.detail ?? 'that is no answer of its API, so check the Server URL';
			throw new NodeOperationError(this.node.getNode(), `Constancia answered ${statusCode}: ${cause}`);
		}
		return { status: statusCode, body: answer };
	}

	async workflows(): Promise<Workflow[]> {
		return (await this.ask<{ workflows: Workflow[] }>('GET', ['workflows'], [200])).body.workflows;
	}

	async operation(id: string): Promise<Operation> {
		return (await this.ask<Operation>('GET', ['operations', id], [200])).body;
	}

	/** The operation's page in the console. */
	link(id: string): string {
		return `${this.url}/operations/${id}`;
	}
}
