export { SdkStreamTransport, type SdkStreamTransportOptions } from './sdk-stream-transport';
export { toLangChainMessage, toLangChainMessages } from './to-langchain';
