import fc from 'fast-check';
import { eventually } from '../support/eventually';
import { counters, showVersion, tab, texts, user } from './tab';

/** A conversation as a tree of messages. A branch is a path to the leaf that was written last. */
class Tree {
  readonly root = { text: '', children: [], parent: undefined, age: 0 };
  tip = this.root;
  #age = 0;

  get path() {
    const path = [];
    for (let node = this.tip; node.parent; node = node.parent) path.unshift(node);
    return path;
  }

  get counters() {
    return this.path.map((node) => `${node.parent.children.indexOf(node) + 1}/${node.parent.children.length}`);
  }

  answer(question) {
    this.#add(question, `Take ${question.children.length + 1}: ${question.text}`);
  }

  ask(parent, text) {
    this.answer(this.#add(parent, text));
  }

  select(node) {
    const leaves = (from) => (from.children.length ? from.children.flatMap(leaves) : [from]);
    this.tip = leaves(node).sort((a, b) => b.age - a.age)[0];
  }

  #add(parent, text) {
    parent.children.push((this.tip = { text, children: [], parent, age: ++this.#age }));
    return this.tip;
  }
}

const kind = fc.constantFrom('send', 'edit', 'regenerate', 'switch', 'switch', 'refresh');
const steps = fc.array(fc.tuple(kind, fc.nat(99), fc.nat(99)), { minLength: 16, maxLength: 16 });

async function play(script, turns) {
  const chat = tab('takes');
  const tree = new Tree();
  for (const [step, [kind, pick, version]] of [...Array(turns).fill(['send', 0, 0]), ...script].entries()) {
    const { agent } = chat;
    const { path } = tree;
    const turn = 2 * (pick % (path.length / 2));
    const forks = path.filter(({ parent }) => parent.children.length > 1);
    if (kind === 'send') {
      await agent.submit(user(`q${step}`));
      tree.ask(tree.tip, `q${step}`);
    } else if (kind === 'edit') {
      await agent.edit(agent.messages()[turn], `q${step}`);
      tree.ask(path[turn].parent, `q${step}`);
    } else if (kind === 'regenerate') {
      await agent.regenerate(agent.messages()[turn + 1]);
      tree.answer(path[turn]);
    } else if (kind === 'refresh') {
      await chat.refresh();
      tree.select(tree.root);
    } else if (forks.length) {
      const node = forks[pick % forks.length];
      const { children } = node.parent;
      await showVersion(agent, path.indexOf(node), version % children.length);
      tree.select(children[version % children.length]);
    }
    expect([step, texts(chat.agent), chat.agent.error()]).toEqual([step, tree.path.map(({ text }) => text), undefined]);
    // Versions are not always read, so that forks also meet a history that is not loaded.
    if (version % 3 === 0 && step < turns + script.length - 1) continue;
    await eventually(() => expect([step, counters(chat.agent)]).toEqual([step, tree.counters]), 10_000);
  }
}

// In the long threads, most forks are older than the first page of history.
it.each([
  [1, 6],
  [16, 3],
])('agrees with a tree of messages through random steps after %i turns', async (turns, numRuns) => {
  const seed = Number(process.env['SEED'] ?? 4);
  // Side by side and without shrinking, since each step waits for the server.
  await Promise.all(
    fc.sample(fc.noBias(steps), { seed, numRuns }).map((script) =>
      play(script, turns).catch((error) => {
        error.message += `\nSeed ${seed}: ${JSON.stringify(script)}`;
        throw error;
      }),
    ),
  );
});
