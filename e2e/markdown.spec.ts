import { expectAccessible } from './support/accessible';
import { expect, test } from './support/test';

const onPage = { type: 'page_location', document_title: 'Handbook', start_page_number: 12 };
const answer = (first: string, second: string, rest: string) => [
  { type: 'human', content: 'Why?' },
  {
    type: 'ai',
    content: [
      { type: 'text', text: first, citations: [{ url: 'https://example.com/tides', title: 'Tides explained' }] },
      { type: 'text', text: second, citations: [{ ...onPage, cited_text: 'Most coasts have two tides a day.' }] },
      { type: 'text', text: rest },
    ],
  },
];

test('leads from a mark to its source or note, and from a link to a route', async ({ chat, page }) => {
  const rest = [
    ' See [your order](/orders/1002).[^1] **注意：**见 https://example.com，然后重启。',
    'The loss is:\n\\[\nL = a^2\n+ b^2\n- c\n\\]\nand `a || b` holds:',
    '| Case | Test |\n|---|---|\n| $P(A|B)$ | `a || b` |',
    '```chart\n0.6\n```',
    '[^1]: A survey of tides, 2020.',
  ].join('\n\n');
  const thread = await chat.seed(
    'Tides',
    answer('<think>Hm.</think>Tides follow the moon.', ' They come twice a day.', rest),
  );
  await chat.openKit({ graph: 'echo', thread, views: '', router: '' });
  await expect(page.getByRole('meter')).toHaveJSProperty('value', 0.6);
  await expect(page.locator('math')).toHaveCount(2);
  await chat.button('Footnote 1').click();
  await expect(page.locator(':focus')).toContainText('A survey of tides');
  await chat.button('Source 2: Handbook, page 12').click();
  await expect(page.locator(':focus')).toContainText('Most coasts have two tides a day.');
  await expectAccessible(page, 'markdown');

  await chat.box.fill('Still here');
  await page.getByRole('link', { name: 'your order' }).click();
  await expect(page).toHaveTitle('Order');
  await expect(page).toHaveURL(/\/orders\/1002$/);
  await expect(chat.box).toHaveValue('Still here');
});

test('runs Arabic from right to left although it starts with a Latin word', async ({ chat, page }) => {
  const rest = '[^1]\n\n- **Signals** تجعل الحالة واضحة\n\nThis line is English.\n\n[^1]: الفصل الثالث من الدليل.';
  const thread = await chat.seed('Angular', answer('Angular هو إطار عمل لبناء التطبيقات.', ' وهو سريع جدا.', rest));
  await chat.openKit({ graph: 'echo', thread });
  await page.locator('html').evaluate((html) => html.setAttribute('dir', 'rtl'));
  await expect(page.getByText('Angular هو')).toHaveCSS('direction', 'rtl');
  await expect(page.getByText('This line is English.')).toHaveCSS('direction', 'ltr');
  await page.getByText('Quotes').click();
  await expectAccessible(page, 'markdown-rtl');
});
