const ASSISTANTS = [
  {
    name: 'Pirate',
    context: { instructions: 'Talk like a pirate. End each answer with "Arr!"' },
  },
  {
    name: 'Support desk',
    context: { instructions: 'Be brief and polite. End each answer with "Can I help with anything else?"' },
  },
];

/**
 * Gives the Chat page's picker a choice: each assistant is the graph `chat` with instructions of its own.
 * @param {string} agentUrl
 * @returns {Promise<void>}
 */
export async function createAssistants(agentUrl) {
  for (const assistant of ASSISTANTS) {
    const response = await fetch(`${agentUrl}/assistants`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ graph_id: 'chat', ...assistant }),
    });
    if (!response.ok) throw new Error(`The assistant "${assistant.name}" was refused: ${await response.text()}`);
  }
}
