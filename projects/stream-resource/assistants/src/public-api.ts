export {
  assistantsResource,
  type AssistantsResourceOptions,
  type AssistantsResourceRef,
  type AssistantSummary,
} from './assistants-resource';
