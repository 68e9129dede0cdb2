// As much of n8n as the nodes use. `scripts/test n8n` runs them in the real one.

export const credential = { url: process.env.CONSTANCIA_URL, token: process.env.CONSTANCIA_TOKEN };

async function httpRequest({ url, method, headers, body, timeout }) {
	const options = { method, headers, body: typeof body === 'object' ? JSON.stringify(body) : body, redirect: 'manual', signal: AbortSignal.timeout(timeout) };
	const response = await fetch(url, options).catch((error) => Promise.reject(error.cause ?? error));
	const text = await response.text();
	return { statusCode: response.status, headers: Object.fromEntries(response.headers), body: /^[{[]/.test(text) ? JSON.parse(text) : text };
}

/** A parameter that is a function stands for an expression, and is given the item. */
export function context({ items = [], parameters = {}, credentials = {}, continues = false, node = {} }) {
	const all = { constanciaApi: credential, ...credentials };
	const written = Object.entries(parameters).map(([name, value]) => [name, typeof value === 'function' ? `={{ ${value} }}` : value]);
	return {
		getInputData: () => items.map((json) => ({ json })),
		getNode: () => ({ name: 'Constancia', type: 'constancia', parameters: Object.fromEntries(written), ...node }),
		getNodeParameter(name, item, fallback) {
			const value = parameters[name] ?? fallback;
			return typeof value === 'function' ? value(items[item]) : value;
		},
		getCredentials: async (type) => all[type],
		getExecutionId: () => '9001',
		continueOnFail: () => continues,
		helpers: {
			httpRequest,
			httpRequestWithAuthentication: async (type, request) =>
				httpRequest({ ...request, headers: { ...request.headers, Authorization: `Bearer ${await all[type].token}` } }),
		},
	};
}
