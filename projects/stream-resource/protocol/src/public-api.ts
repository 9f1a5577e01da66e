export { defineProtocol } from './define-protocol';
export type {
  CancelledRun,
  ProtocolAnswer,
  ProtocolDecision,
  ProtocolDefinition,
  ProtocolRequest,
  ProtocolRun,
  ProtocolTool,
} from './definition';
export type { ProtocolEvent } from './events';
export type { ProtocolCall, ProtocolMessage, ProtocolPart, ProtocolSource } from './conversation/types';
export { parseJson, writeJson } from './json';
export type { ThreadStorage } from './store/records';
