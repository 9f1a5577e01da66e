import type { Routes } from '@angular/router';
import { del, get, keys, set } from 'idb-keyval';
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
    // In a storage of the app's own, a guest's threads outlast the visit.
    providers: [
      provideStreamResource({ apiUrl: '/ag-ui/chat_ag_ui', protocol: agUi({ storage: { get, set, del, keys } }) }),
    ],
  },
  {
    path: 'ai-sdk',
    title: 'Chat over the AI SDK · stream-resource',
    component: ChatPage,
    data: { protocol: 'AI SDK' },
    providers: [provideStreamResource({ apiUrl: '/ai-sdk/resumable', protocol: aiSdk() })],
  },
];
