/** The interrupt that LangChain's human-in-the-loop middleware raises. */
export interface ApprovalRequest {
  /** The tool calls that wait for a decision. */
  actionRequests: { name: string; args: Record<string, unknown>; description?: string }[];
  /** Which decisions each tool admits. */
  reviewConfigs: {
    actionName: string;
    allowedDecisions: ApprovalDecision['type'][];
    argsSchema?: Record<string, unknown>;
  }[];
}

export type ApprovalDecision =
  | { type: 'approve' }
  | { type: 'edit'; editedAction: { name: string; args: Record<string, unknown> } }
  | { type: 'reject'; message?: string }
  | { type: 'respond'; message: string };

/** The answer to an `ApprovalRequest`: one decision for each of its `actionRequests`, in order. */
export interface ApprovalResponse {
  decisions: ApprovalDecision[];
}
