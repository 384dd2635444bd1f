import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { PromptListChangedNotificationSchema, ResultSchema } from "@modelcontextprotocol/sdk/types.js";

const url = process.argv[2];
const client = new Client({ name: "test", version: "1" });
await client.connect(url ? new StreamableHTTPClientTransport(new URL(url)) : new StdioClientTransport({ command: "skillbench", args: ["mcp"] }));

const { prompts } = await client.listPrompts();
assert.deepEqual(prompts.find((p) => p.name === "a").arguments, [{ name: "who", required: true }]);
assert.equal((await client.getPrompt({ name: "a", arguments: { who: "you" } })).messages[0].content.text, "[Skill: a]\nGreet you.");
await assert.rejects(client.getPrompt({ name: "a" }), { code: -32602 });

const tool = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
assert.equal((await client.listTools()).tools.length, 3);
assert.match(await tool("list_skills"), /- caveman: /);
assert.equal(await tool("load_skill", { name: "a", path: "ref/a b.md" }), "own");
assert.match(await tool("compose", { expression: "/blog + /caveman" }), /Ugh/);

const { skills } = await client.request({ method: "skills/list" }, ResultSchema);
const { skill } = await client.request({ method: "skills/get", params: { uri: "skill://a/SKILL.md" } }, ResultSchema);
assert.deepEqual(skill, skills[0]);
assert.equal(skill.resources.length, 2);
for (const { uri, digest } of skill.resources) {
  const { contents } = await client.readResource({ uri });
  assert.equal("sha256:" + createHash("sha256").update(contents[0].text).digest("hex"), digest);
}

const giveUp = setTimeout(() => assert.fail("no change was announced"), 60000);
const changed = new Promise((resolve) => client.setNotificationHandler(PromptListChangedNotificationSchema, resolve));
appendFileSync("skills/caveman/SKILL.md", "More.\n");
await changed;
clearTimeout(giveUp);
await client.close();
