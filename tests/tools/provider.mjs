// An OpenID Connect provider for the tests: node provider.mjs PORT CALLBACK PEOPLE.json
// Its sign-in form takes any password. The people's claims are read anew at each sign-in.
// package.json keeps oidc-provider at 8, since 9 needs a newer Node than Debian 12's 18.
import { readFileSync } from "node:fs";
import { argv } from "node:process";
import Provider from "oidc-provider";

const [port, callback, people] = argv.slice(2);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "constancia", client_secret: "the client's secret", redirect_uris: [callback] }],
  claims: { email: ["email", "email_verified"], profile: ["groups", "hd", "roles"] },
  conformIdTokenClaims: false,
  pkce: { required: () => true },
  findAccount: (_context, sub) => ({
    accountId: sub,
    claims: () => ({ sub, ...JSON.parse(readFileSync(people, "utf8"))[sub] }),
  }),
});
provider.listen(Number(port), "127.0.0.1");
