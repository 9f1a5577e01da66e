import type { Routes } from '@angular/router';
import { provideStreamResource } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { aiSdk } from 'stream-resource/ai-sdk';
import { ChatPage } from './chat-page';

/** The same page on other protocols: only the provider differs. */
export const routes: Routes = [
  {
    path: 'ag-ui',
    title: 'Chat over AG-UI · stream-resource',
    component: ChatPage,
    data: { protocol: 'AG-UI' },
    providers: [provideStreamResource({ apiUrl: '/ag-ui/chat_ag_ui', protocol: agUi() })],
  },
  {
    path: 'ai-sdk',
    title: 'Chat over the AI SDK · stream-resource',
    component: ChatPage,
    data: { protocol: 'AI SDK' },
    providers: [provideStreamResource({ apiUrl: '/ai-sdk/resumable', protocol: aiSdk() })],
  },
];
