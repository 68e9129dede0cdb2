import type { Icon, ICredentialType, INodeProperties } from 'n8n-workflow';

/** For the service that Guarded Request calls. n8n signs a node's request only with a kind that extends its generic one. */
export class ConstanciaServiceOAuth2Api implements ICredentialType {
	name = 'constanciaServiceOAuth2Api';

	extends = ['oAuth2Api'];

	displayName = 'Guarded Service OAuth2 API';

	icon: Icon = { light: 'file:../icons/constancia.svg', dark: 'file:../icons/constancia.dark.svg' };

	documentationUrl = 'https://docs.n8n.io/integrations/builtin/credentials/httprequest/';

	properties: INodeProperties[] = [];
}
