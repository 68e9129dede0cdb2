import type { IDataObject, INodeType, INodeTypeDescription, IWebhookFunctions, IWebhookResponseData } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { CREDENTIAL, Server } from '../shared/server';
import { isAuthentic } from './signature';

// eslint-disable-next-line @n8n/community-nodes/webhook-lifecycle-complete -- the address is set in Constancia's file, so there is nothing to register
export class ConstanciaTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Constancia Trigger',
		name: 'constanciaTrigger',
		icon: { light: 'file:../../icons/constancia.svg', dark: 'file:../../icons/constancia.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: '={{ $parameter["events"].join(", ") }}',
		description: 'Goes on when a request is approved, held or finished',
		defaults: { name: 'Constancia Trigger' },
		inputs: [],
		outputs: [NodeConnectionTypes.Main],
		credentials: [{ name: CREDENTIAL, required: true }],
		webhooks: [{ name: 'default', httpMethod: 'POST', responseMode: 'onReceived', path: 'callback' }],
		properties: [
			{
				displayName: "Put the production URL above in your Constancia workflow's <code>callback</code>, and its secret in the credential",
				name: 'notice',
				type: 'notice',
				default: '',
			},
			{
				displayName: 'Events',
				name: 'events',
				type: 'multiOptions',
				required: true,
				default: ['approved'],
				options: [
					{ name: 'Approved', value: 'approved', description: 'A person approved a stage' },
					{ name: 'Finished', value: 'finished', description: 'The request was completed or cancelled, by itself or after a recovery' },
					{ name: 'Held', value: 'held', description: 'The request needs a person' },
				],
			},
		],
	};

	async webhook(this: IWebhookFunctions): Promise<IWebhookResponseData> {
		const { callbackSecret = '' } = await this.getCredentials<{ callbackSecret?: string }>(CREDENTIAL);
		const headers = this.getHeaderData();
		if (!isAuthentic(callbackSecret, headers, this.getRequestObject().rawBody ?? Buffer.alloc(0))) {
			this.getResponseObject().status(401).json({ message: "The signature does not match the credential's Callback Secret" });
			return { noWebhookResponse: true };
		}
		const { type, timestamp, data } = this.getBodyData() as { type: string; timestamp: string; data: IDataObject };
		const event = type.replace(/^operation\./, '');
		if (!(this.getNodeParameter('events') as string[]).includes(event)) return {};

		// A callback has no customer data. If this fails, so does the callback, and Constancia sends it again.
		const server = await Server.of(this);
		const { id, key, contact, stages } = await server.operation(String(data.operation));
		const json = { event, callback_id: headers['webhook-id'], timestamp, ...data, key, contact, stages, link: server.link(id) };
		return { workflowData: [[{ json }]] };
	}
}
