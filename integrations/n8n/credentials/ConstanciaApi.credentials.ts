import type { IAuthenticateGeneric, Icon, ICredentialTestRequest, ICredentialType, INodeProperties } from 'n8n-workflow';

export class ConstanciaApi implements ICredentialType {
	name = 'constanciaApi';

	displayName = 'Constancia API';

	icon: Icon = { light: 'file:../icons/constancia.svg', dark: 'file:../icons/constancia.dark.svg' };

	documentationUrl = 'https://docs.n8n.io/integrations/community-nodes/usage/';

	properties: INodeProperties[] = [
		{
			displayName: 'Server URL',
			name: 'url',
			type: 'string',
			default: '',
			required: true,
			placeholder: 'e.g. https://constancia.example.com',
		},
		{
			displayName: 'API Token',
			name: 'token',
			type: 'string',
			typeOptions: { password: true },
			default: '',
			required: true,
			description: 'From <code>constancia token add n8n --scope automate</code>, or People → API tokens',
		},
		{
			displayName: 'Callback Secret',
			name: 'callbackSecret',
			type: 'string',
			typeOptions: { password: true },
			default: '',
			description: "Only for the trigger: the <code>secret</code> of the workflow's callback",
		},
	];

	authenticate: IAuthenticateGeneric = {
		type: 'generic',
		properties: { headers: { Authorization: '=Bearer {{ $credentials.token.trim() }}' } },
	};

	test: ICredentialTestRequest = {
		request: { baseURL: '={{ $credentials.url.trim() }}', url: '/api/v1/workflows' },
		rules: [
			{
				type: 'responseSuccessBody',
				properties: { key: 'scope', value: 'read', message: 'This token can only read. Make one with the scope "automate".' },
			},
		],
	};
}
