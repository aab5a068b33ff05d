// The tokens have the claims that each service documents. No test reaches a real one.
import { execFile } from "node:child_process";
import { createHash, createPrivateKey, X509Certificate } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Client, type Refusal } from "troupe-client";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { Certificate } from "./support/certificate.js";
import { as, Cluster, troupe } from "./support/cluster.js";
import { MockIssuer, nowSeconds, SigningKey } from "./support/issuer.js";
import { backendToken, hmacToken, unsignedToken } from "./support/issuer.js";

const content = fileURLToPath(new URL("content", import.meta.url));
const uuid = "123e4567-e89b-12d3-a456-426614174000";
const firebase = { iss: "https://securetoken.google.com/my-game", aud: "my-game" };
const auth0 = { iss: "https://my-game.eu.auth0.com/", aud: "https://play.example" };
const cognito = { iss: "https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_AbCdEfGhI" };
const cognitoAlias = cognito.iss.replace("//", "//issuer-");
const supabase = { iss: "https://abc.supabase.co/auth/v1", aud: "authenticated" };

const certificate = new Certificate("rsa:2048");
const googleKey = new SigningKey("5f3c", "RS256", createPrivateKey(certificate.pem));
const rsaKey = new SigningKey("abcdefghijklmnop/qrs+example=", "RS256");
const p256Key = new SigningKey(uuid);

let cluster: Cluster;
beforeAll(async () => {
  const issuer = await MockIssuer.start([rsaKey, p256Key], certificate.pem);
  const byUrl = `keys = ${issuer.url}\nca-file = both.pem`;
  const googleKeys = { [googleKey.kid]: new X509Certificate(certificate.pem).toString() };
  writeFileSync(join(certificate.folder, "google.json"), JSON.stringify(googleKeys));
  const issuers = join(certificate.folder, "issuers.ini");
  writeFileSync(
    issuers,
    `[firebase]
     issuer = ${firebase.iss}
     audience = ${firebase.aud}
     keys = google.json
     name-claim = name
     [europe]
     issuer = ${firebase.iss}
     tenant = europe-x1
     audience = ${firebase.aud}
     keys = google.json
     [auth0]
     issuer = ${auth0.iss}
     audience = ${auth0.aud}
     name-claim = https://play.example/name
     ${byUrl}
     [cognito]
     issuer = ${cognito.iss}
     issuer-alias = ${cognitoAlias}
     audience = web-client
     audience = phone-client
     name-claim = preferred_username
     ${byUrl}
     [supabase]
     issuer = ${supabase.iss}
     audience = ${supabase.aud}
     name-claim = user_metadata.display_name
     ${byUrl}`,
  );
  const options = ["--content", content, "--issuers", issuers, "--login-name-claim", "nick"];
  cluster = await Cluster.start(2, ...options);
  return async () => {
    await cluster.stop();
    issuer.stop();
    certificate.remove();
  };
});

async function logIn(token: string, node = cluster.node(0)): Promise<Client> {
  const client = await Client.connect({ url: node.url, token });
  onTestFinished(() => client.close());
  return client;
}

/** The account, or the refusal. */
function outcomeOf(token: string): Promise<string> {
  return logIn(token).then(
    ({ account }) => account,
    (refusal: unknown) => (refusal as Refusal).message,
  );
}

const ownToken = (claims: object) => backendToken(cluster.data, claims);

test("each service's tokens log in, with the name that the manual's settings pick", async () => {
  const signedIn = { auth_time: nowSeconds() - 600 };
  const uid = "kX3bP9qLw2Zr7TnYc0VdHs5uJmA1";
  const firebaseId = { ...firebase, ...signedIn, sub: uid, user_id: uid, name: "Fay" };
  const firebaseUser = { identities: { "google.com": ["1048"] }, sign_in_provider: "google.com" };
  const auth0Access = {
    ...{ iss: auth0.iss, aud: [auth0.aud, `${auth0.iss}userinfo`], azp: "spa-client" },
    ...{ sub: "google-oauth2|1048", scope: "openid profile", "https://play.example/name": "Aud" },
  };
  const cognitoId = {
    ...{ ...cognito, ...signedIn, sub: uuid, token_use: "id", aud: "web-client" },
    ...{ "cognito:username": "coco-1", preferred_username: "Coco" },
  };
  const cognitoAccess = {
    ...{ ...cognito, ...signedIn, sub: uuid, token_use: "access", client_id: "phone-client" },
    ...{ username: "coco-1", scope: "aws.cognito.signin.user.admin" },
  };
  const supabaseAccess = {
    ...{ ...supabase, sub: uuid, role: "authenticated", aal: "aal1", is_anonymous: false },
    ...{ amr: [{ method: "password", timestamp: 1 }], user_metadata: { display_name: "Sue" } },
  };
  const [atAuth0, atCognito] = [`auth0:${auth0Access.sub}`, `cognito:${uuid}`];
  const logins: [token: string, account: string, displayName: string][] = [
    [googleKey.sign({ ...firebaseId, firebase: firebaseUser }), `firebase:${uid}`, "Fay"],
    [rsaKey.sign(auth0Access), atAuth0, "Aud"],
    [rsaKey.sign(auth0Access, { typ: "at+jwt" }), atAuth0, "Aud"],
    [rsaKey.sign(cognitoId, { typ: undefined }), atCognito, "Coco"],
    [rsaKey.sign(cognitoAccess, { typ: undefined }), atCognito, atCognito],
    [rsaKey.sign({ ...cognitoId, iss: cognitoAlias }), atCognito, "Coco"],
    [p256Key.sign(supabaseAccess), `supabase:${uuid}`, "Sue"],
  ];
  for (const [token, account, displayName] of logins) {
    expect(await logIn(token)).toMatchObject({ account, displayName });
  }
});

test("one subject has an account at each issuer, and another under a login key", async () => {
  const sub = "same";
  const clients = await Promise.all([
    logIn(googleKey.sign({ ...firebase, sub })),
    logIn(rsaKey.sign({ ...auth0, sub })),
    logIn(rsaKey.sign({ ...supabase, sub })),
    logIn(ownToken({ ...firebase, sub })),
  ]);
  const accounts = clients.map(({ account }) => account);
  expect(accounts).toEqual(["firebase:same", "auth0:same", "supabase:same", "same"]);
});

test("a Firebase tenant's users log in only under the label that names the tenant", async () => {
  const tokenOf = (tenant?: string) =>
    googleKey.sign({ ...firebase, sub: "uid", firebase: { tenant } });
  expect(await outcomeOf(tokenOf())).toBe("firebase:uid");
  expect(await outcomeOf(tokenOf("europe-x1"))).toBe("europe:uid");
  expect(await outcomeOf(tokenOf("staff-y2"))).toMatch(/^badToken: .*tenant is 'staff-y2'/);

  // An account remembers its tenant, even on a node that has its label for another one.
  const file = join(certificate.folder, "staff.ini");
  const project = `issuer = ${firebase.iss}\naudience = ${firebase.aud}\nkeys = google.json`;
  writeFileSync(file, `[europe]\n${project}\ntenant = staff-y2`);
  const node = await cluster.add("staff", [
    "--content",
    content,
    "--role",
    "gateway",
    "--issuers",
    file,
  ]);
  await expect(logIn(tokenOf("staff-y2"), node)).rejects.toMatchObject({ reason: "nameTaken" });
  await expect(logIn(tokenOf(), node)).rejects.toMatchObject({ reason: "badToken" });
});

test("a token of 15 KB with a subject of 255 bytes logs in, under a name that can be computed", async () => {
  const sub = `samlp|${"x".repeat(249)}`;
  const token = rsaKey.sign({ ...auth0, sub, permissions: Array(800).fill("read:things") });
  expect(token.length).toBeGreaterThan(15_000);
  const digest = createHash("sha256").update(sub).digest("hex").slice(0, 40);
  expect(await outcomeOf(token)).toBe(`auth0:~${digest}`);
});

test("a refusal names its cause", async () => {
  const good = { ...supabase, sub: "s" };
  const publicPem = new X509Certificate(certificate.pem).toString();
  const hmacWithPublicKey = hmacToken({ ...firebase, sub: "s" }, publicPem, googleKey.kid);
  const causes: [string, string][] = [
    [googleKey.sign({ ...firebase, sub: "s", aud: "their-game" }), "audience is 'their-game'"],
    [googleKey.sign({ ...firebase, sub: "s", iss: "https://other" }), "'https://other' is unknown"],
    [googleKey.sign(good), "kid is '5f3c', and supabase has no such key"],
    [rsaKey.sign({ ...cognito, sub: "s", token_use: "access", client_id: "x" }), "audience is 'x'"],
    [new SigningKey(p256Key.kid).sign(good), "signature is not that of supabase"],
    [p256Key.sign(good, { alg: "RS256" }), "has no such key for RS256"],
    [`${unsignedToken(good, { alg: "none" })}.`, "algorithm is 'none'"],
    [p256Key.sign(good, { crit: ["b64"], b64: false }), "has a crit"],
    [p256Key.sign({ ...good, exp: nowSeconds() - 70 }), "expired 7"],
    [p256Key.sign({ ...good, exp: Date.now() }), "exp must be in seconds"],
    [ownToken({ sub: "s", exp: Date.now() }), "exp must be in seconds"],
    [p256Key.sign({ ...good, nbf: nowSeconds() + 3600 }), "not valid for another"],
    [p256Key.sign(supabase), "no sub"],
    [hmacWithPublicKey, "algorithm is 'HS256'"],
    ["an.encrypted.token.has.five", "not a signed JWT"],
    [
      `e30.${Buffer.from(`{"iss":${"[".repeat(5000)}${"]".repeat(5000)}}`).toString("base64url")}.`,
      "no login key",
    ],
  ];
  for (const [token, cause] of causes) {
    expect(await outcomeOf(token)).toMatch(new RegExp(`^badToken: .*${cause}`));
  }
  const skewed = { ...good, exp: nowSeconds() - 30, nbf: nowSeconds() + 30 };
  expect(await outcomeOf(p256Key.sign(skewed))).toBe("supabase:s");
});

test("an issuer shares no account with a guest or a login key, on any node", async () => {
  const owner = await logIn(p256Key.sign({ ...supabase, sub: "owner" }));
  const taken = { reason: "nameTaken" };
  for (const sub of ["supabase:owner", "supabase:yet-to-come"]) {
    await expect(cluster.connect(sub)).rejects.toMatchObject(taken);
    await expect(logIn(ownToken({ sub }))).rejects.toMatchObject(taken);
  }

  const other = join(certificate.folder, "other.ini");
  writeFileSync(other, "[supabase]\nissuer = other\naudience = a\nkeys = google.json");
  const gateway = ["--content", content, "--role", "gateway"];
  const unaware = await cluster.add("unaware", gateway);
  const mistaken = await cluster.add("mistaken", [...gateway, "--issuers", other]);
  await expect(cluster.connect(owner.account, unaware.url)).rejects.toMatchObject(taken);
  await expect(logIn(ownToken({ sub: owner.account }), unaware)).rejects.toMatchObject(taken);
  const namesake = googleKey.sign({ iss: "other", aud: "a", sub: "owner" });
  await expect(logIn(namesake, mistaken)).rejects.toMatchObject(taken);
  expect(owner.state).toBe("online");

  // Nor does an issuer's player get what others have made under its name on such a node.
  await cluster.connect("supabase:early-guest", unaware.url);
  await logIn(ownToken({ sub: "supabase:early-token" }), unaware);
  const outcomeFor = (sub: string) => outcomeOf(p256Key.sign({ ...supabase, sub }));
  expect(await outcomeFor("early-guest")).toBe("nameTaken: that name belongs to a guest");
  expect(await outcomeFor("early-token")).toMatch(/^nameTaken: .*own backend/);
});

test("the backend and operators can name such an account, also before its first login", async () => {
  const sub = "oauth2|discord|a/b 1";
  const path = `players/${encodeURIComponent(`auth0:${sub}`)}`;
  await cluster.backend("POST", `${path}/transfers`, { key: "gift", items: ["gold:5"] });
  const client = await logIn(rsaKey.sign({ ...auth0, sub }));
  expect(client.profile.balances).toContainEqual({ name: "gold", amount: 5 });

  const player = client.account;
  const issued = await cluster.backend("POST", "tickets", { player, blueprint: "vault" });
  await client.join("vault", (await issued.json()) as { ticket: string });
  const ended = client.next("end");
  await promisify(execFile)(troupe, ["admin", "--data", cluster.data, "kick", player]);
  expect(await ended).toMatchObject([{ reason: "kicked" }]);
});

test("a display name shows to players, scripts and operators, and is no identity", async () => {
  const shown = "<b>Zoë</b>";
  const named = { "https://play.example/name": ` ${shown}\u202e\n` };
  const zoe = await logIn(rsaKey.sign({ ...auth0, sub: "zoe", ...named }));
  const twin = await logIn(ownToken({ sub: "twin", nick: shown }), cluster.node(1));
  const nameless = await logIn(p256Key.sign({ ...supabase, sub: "nameless" }));
  const guest = await cluster.connect(shown);
  expect([zoe, twin, nameless, guest]).toMatchObject([
    { account: "auth0:zoe", displayName: shown, state: "online" },
    { account: "twin", displayName: shown, state: "online" },
    { displayName: "supabase:nameless" },
    { account: shown },
  ]);

  const world = as("world", await zoe.join("yard"));
  await twin.join("yard");
  await Promise.all([
    zoe.next("moved"),
    cluster.move(world.id, cluster.node(world.node === "node-0" ? 1 : 0)),
  ]);
  const seen = as("world", await nameless.join("yard")).creatures;
  expect(Object.fromEntries(seen.map(({ name, displayName }) => [name, displayName]))).toEqual({
    "auth0:zoe": shown,
    twin: shown,
    "supabase:nameless": "supabase:nameless",
  });
  const [[line]] = await Promise.all([nameless.next("chat"), world.say("hello")]);
  expect(line).toMatchObject({ name: "auth0:zoe", displayName: shown });
  expect(await world.send("who")).toEqual(["auth0:zoe", shown]);
  expect(await twin.call("tally", "who")).toEqual(["twin", shown]);
  expect(await nameless.call("tally", "who")).toEqual(Array(2).fill(nameless.account));
  const listed = await promisify(execFile)(troupe, ["admin", "--data", cluster.data, "players"]);
  expect(listed.stdout).toMatch(new RegExp(`auth0:zoe +${shown}`));
});
