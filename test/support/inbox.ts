import { TestWorld } from "./world.ts";

/** A TestWorld whose sessions are reported by name. Each call then lets `thenMs` pass. */
export class Inbox extends TestWorld {
  named(name) {
    return this.rows.find(({ sessionId }) => sessionId === name);
  }

  async report(name, state, thenMs = 0, fields = {}) {
    const reason = state === "blocked" ? "permission" : undefined;
    this.hook("custom", null, { session: name, name, agent: "claude", state, reason, ...fields });
    await this.pass(thenMs);
    return this.named(name);
  }

  /** Gives the core facts that no report can carry. */
  async tell(name, facts, thenMs = 0) {
    this.engine.tell(this.engine.withId(this.named(name).id), "hook", facts);
    await this.pass(thenMs);
  }
}
