/** A `fetch` that counts the bytes of its responses as they are read. */
export class ByteMeter {
  bytes = 0;

  readonly fetch = async (url: string, init: RequestInit): Promise<Response> => {
    const response = await fetch(url, init);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, output): void => {
        this.bytes += chunk.byteLength;
        output.enqueue(chunk);
      },
    });
    return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
  };
}
