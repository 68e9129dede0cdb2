import type {
	IExecuteFunctions,
	ILoadOptionsFunctions,
	INodeExecutionData,
	INodePropertyOptions,
	INodeType,
	INodeTypeDescription,
} from 'n8n-workflow';
import { NodeConnectionTypes, NodeOperationError } from 'n8n-workflow';

import { Server, type Workflow } from '../shared/server';
import { guardedRequest } from './guardedRequest';
import { properties } from './properties';
import { Output, type Result } from './result';
import { runOnce } from './runOnce';

const USUAL_WAIT_SECONDS = 30;

export class Constancia implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Constancia',
		name: 'constancia',
		icon: { light: 'file:../../icons/constancia.svg', dark: 'file:../../icons/constancia.dark.svg' },
		group: ['output'],
		version: 1,
		subtitle: '={{ $parameter["workflow"] }}',
		description: 'Do something once, however often the flow is retried',
		defaults: { name: 'Constancia' },
		// An agent could make up a fresh key for each call, and so repeat the effect.
		usableAsTool: undefined,
		inputs: [NodeConnectionTypes.Main],
		outputs: [NodeConnectionTypes.Main, NodeConnectionTypes.Main, NodeConnectionTypes.Main],
		outputNames: ['Done', 'Waiting', 'Needs a Person'],
		credentials: [
			{ name: 'constanciaApi', required: true, displayName: 'Constancia Server' },
			// The user's own, for the service that Guarded Request calls. n8n's rules allow a verified package only its own kinds.
			/* eslint-disable @n8n/community-nodes/no-credential-reuse, @n8n/community-nodes/valid-credential-references, n8n-nodes-base/node-class-description-credentials-name-unsuffixed */
			{ name: 'httpBasicAuth', required: true, displayOptions: { show: { operation: ['guardedRequest'], authentication: ['httpBasicAuth'] } } },
			{ name: 'httpBearerAuth', required: true, displayOptions: { show: { operation: ['guardedRequest'], authentication: ['httpBearerAuth'] } } },
			{ name: 'httpHeaderAuth', required: true, displayOptions: { show: { operation: ['guardedRequest'], authentication: ['httpHeaderAuth'] } } },
			{ name: 'constanciaServiceOAuth2Api', required: true, displayOptions: { show: { operation: ['guardedRequest'], authentication: ['constanciaServiceOAuth2Api'] } } },
			/* eslint-enable */
		],
		properties,
	};

	methods = {
		loadOptions: {
			async workflows(this: ILoadOptionsFunctions): Promise<INodePropertyOptions[]> {
				const isGuarding = this.getCurrentNodeParameter('operation') === 'guardedRequest';
				const posts = !isGuarding || this.getCurrentNodeParameter('request') !== 'operation';
				const suits = (it: Workflow): boolean =>
					(!posts || (it.takes_tokens && !it.splits)) && (!isGuarding || it.stages.some((stage) => stage.external));
				const workflows = await (await Server.of(this)).workflows();
				return workflows.filter(suits).map(({ name, key }) => ({ name, value: name, description: `Key: ${key.join(', ')}` }));
			},

			async stages(this: ILoadOptionsFunctions): Promise<INodePropertyOptions[]> {
				const workflows = await (await Server.of(this)).workflows();
				const stages = workflows.find(({ name }) => name === this.getCurrentNodeParameter('workflow'))?.stages ?? [];
				return stages.filter(({ external }) => external).map(({ name }) => ({ name, value: name }));
			},
		},
	};

	async execute(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		const outputs: INodeExecutionData[][] = [[], [], []];
		const failures: Error[] = [];
		let connection: Promise<[Server, Workflow[]]> | undefined;
		for (let item = 0; item < this.getInputData().length; item++) {
			try {
				connection ??= connect(this);
				const { output, json } = await perform(this, item, ...(await connection));
				if (output !== undefined) outputs[output].push({ json, pairedItem: { item } });
			} catch (error) {
				failures.push(error as Error);
				// Never by Done. And with any other key beside it, n8n would not take it for an error.
				outputs[Output.NeedsPerson].push({ json: { error: (error as Error).message }, pairedItem: { item } });
			}
		}
		// Under either "continue" setting, n8n would pass the input of a node that throws to its first output, Done.
		// Otherwise it throws only now, so that one bad item holds up no other.
		const continues = this.continueOnFail() || this.getNode().continueOnFail === true;
		if (failures.length > 0 && !continues) throw new NodeOperationError(this.getNode(), failures[0]);
		return outputs;
	}
}

async function connect(node: IExecuteFunctions): Promise<[Server, Workflow[]]> {
	const server = await Server.of(node);
	return [server, await server.workflows()];
}

async function perform(node: IExecuteFunctions, item: number, server: Server, workflows: Workflow[]): Promise<Result> {
	const refuse = (why: string, description?: string): never => {
		throw new NodeOperationError(node.getNode(), why, { itemIndex: item, description });
	};
	if (node.getNode().alwaysOutputData) refuse('Turn off Always Output Data: it sends an empty item by Done when nothing is done');
	const name = String(node.getNodeParameter('workflow', item)).trim();
	const workflow = workflows.find((it) => it.name === name) ?? refuse(`Constancia has no workflow "${name}" for this token`);
	const isGuarding = node.getNodeParameter('operation', item) === 'guardedRequest';
	if (workflow.splits && !isGuarding) refuse(`${name} takes batches, and this node posts one event for each item`);

	const waitSeconds = Number(node.getNodeParameter('options.waitSeconds', item, USUAL_WAIT_SECONDS)) || 0;
	const result = await (isGuarding ? guardedRequest : runOnce)(node, item, server, workflow, waitSeconds);
	const { output, json } = result;
	if (output !== undefined && output !== Output.Done && node.getNodeParameter('options.failUnlessDone', item, false)) {
		refuse(`Not done: ${json.reason ?? json.code ?? json.state}`, `Running this again repeats nothing. See ${json.link}`);
	}
	return result;
}
