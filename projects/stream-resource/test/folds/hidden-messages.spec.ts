import { ai, chunk, event, started, token, values } from './script';

const inTool = (id: string, content: string) =>
  event('messages|tools:call-1', [
    ai(id, content),
    { langgraph_node: 'work', langgraph_checkpoint_ns: 'tools:call-1|work:1', ls_model_type: 'chat' },
  ]);

const calling = ai('c', '', { tool_calls: [{ id: 'call', name: 'delegate', args: {} }] });

describe.each([
  ['stopped', (script) => script.agent.stop()],
  ['failed', (script) => script.end(undefined, 'error')],
])('a hidden message of a run that has %s', (delivery, finish) => {
  it("stays hidden if it is a sub-agent's", async () => {
    const { script, agent, hi } = await started();
    script.state = { values: { messages: [hi, calling] }, next: ['tools'], tasks: [{ id: 'call-1', name: 'tools' }] };
    await script.emit(values([hi, calling]), inTool('s', 'Notes'));
    expect(agent.subgraphs()[0]!.messages.map(({ text }) => text)).toEqual(['Notes']);
    await finish(script);
    expect(script.rows).toEqual(['hi:done', ':done']);
  });

  it('stays hidden if showMessage refuses it, later turns included, while another ref shows it', async () => {
    const { script, agent, hi } = await started({ showMessage: ({ node }) => node !== 'critic' });
    const other = script.page.open({ assistantId: 'agent', transport: script.transport, threadId: agent.threadId() });
    script.state = { values: { messages: [hi] } };
    const lookUp = { tool_calls: [{ id: 'call', name: 'look_up', args: {} }] };
    await script.emit(token('p', 'Private', 'critic'), chunk(ai('p', '', lookUp), 'critic'), token('a', 'Half'));
    await finish(script);
    expect([script.rows, agent.toolCalls()]).toEqual([['hi:done', `Half:${delivery}`], []]);
    await script.say('more', [hi]);
    expect(script.rows).toEqual(['hi:done', `Half:${delivery}`, 'more:done']);
    expect(other.messages().map(({ text }) => text)).toContain('Private');
  });
});
