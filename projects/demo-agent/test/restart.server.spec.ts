import { existsSync } from 'node:fs';
import { startAgentServer } from '../../../tools/servers/agent-server.mjs';
import { AgentApi } from '../../stream-resource/test/support/server';

it('keeps threads and its address through a restart and a crash, and leaves nothing when stopped', async () => {
  const agent = await startAgentServer();
  try {
    const api = new AgentApi(agent.url);
    const threadId = await api.seed('echo', 'hi');
    await agent.restart();
    await agent.kill();
    await expect(api.state(threadId)).rejects.toThrow('ECONNREFUSED');
    await agent.restart();
    expect(await api.texts(threadId)).toEqual(['hi', 'You said: hi']);
  } finally {
    await agent.stop();
  }
  expect(existsSync(agent.storage)).toBe(false);
});
