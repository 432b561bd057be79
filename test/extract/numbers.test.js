import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../support/property.js';
import { extract, text } from './pages.js';

const price = text('n', 'p', { number: { locale: null }, multiple: true });
const read = (written, lang) => extract(`<html lang="${lang}"><p>${written}</p>`, [price]);

test.each([
  ['$1,234.50', '', 1234.5],
  ['1.234', 'de', 1234],
  ['1.234', 'en_US', 1.234],
  ['19.99 €', 'de', 19.99],
  ['0.125', '', 0.125],
  ['1\u202f234,5 €', 'fr', 1234.5],
  ['-£5', '', -5],
  ['12,- Kč', 'cs', 12],
  ['Rs.1,23,456', '', 123456],
  ['<b>19</b>.<sup>99</sup>', '', 19.99],
  ['(12 reviews)', '', 12],
  ['5 t', 'da', 5],
  ['5 m²', 'en', 5],
  ['12 mm', 'en', 12],
  ['3 millas', 'es', 3],
  ['▲1.5%', 'en', 1.5],
  ['$3.459', 'en', 3.459],
  ['1.299 €', 'de', 1299],
])('%s on a page in "%s" is %d', (written, lang, n) => expect(read(written, lang).records).toEqual([{ n }]));

test.each([
  ['1.234', ''],
  ['1.234', 'zz'],
  ['1.234', 'fr'],
  ['$10 $12', 'en'],
  ['10-12', 'en'],
  ['19<sup>99</sup>', 'en'],
  ['1.2k', 'en'],
  ['($5.00)', 'en'],
  ['1.2.2024', 'de'],
  ['12345678901234567890', 'en'],
  ['Sold out', 'en'],
  ...['₹1.2 Cr', '₹5 Lakhs', '₹ 12.5 L', '$3T', '1.2 Bn', '10RB+', '$19⁹⁹'].map((written) => [written, 'en']),
  ...['‑5', '▼ 1.5%', '(USD 5.00)', 'Fr. –.90', '€1.299', 'Rp 15.000'].map((written) => [written, 'en']),
  ['3 millones', ''],
  ['R$ 1,2 mi', 'pt-BR'],
  ['1,2 tys.', 'pl'],
  ['3 tỷ', 'vi'],
  ['3 مليون', 'ar'],
  ['3百万円', 'ja'],
  ['▲500', 'ja'],
])('%s on a page in "%s" is flagged', (written, lang) => {
  expect(read(written, lang)).toMatchObject({ records: [], flags: [{ field: 'n' }] });
});

test('a page that breaks its locale once is not trusted with it', () => {
  expect(read('19.99<p>1,234', 'de')).toMatchObject({ records: [{ n: 19.99 }], flags: [{ text: '1,234' }] });
});

test("the field's locale beats the page's, and content attributes use the dot", () => {
  const fields = [
    text('own', 'p', { number: { locale: 'en' } }),
    text('content', 'p', { number: { locale: null }, read: { from: 'attribute', attribute: 'content' } }),
    text('page', 'p', { number: { locale: null } }),
  ];
  const { records } = extract('<p content=1.234>1.234', fields, { headers: { 'content-language': 'de' } });
  expect(records).toEqual([{ own: 1.234, content: 1.234, page: 1234 }]);
});

test('what a locale writes is read back', () => {
  const locales = fc.constantFrom('en', 'de', 'fr', 'de-CH', 'en-IN', 'sv', 'pt-BR', 'ar-EG', 'ja', 'es', 'ru');
  holds(
    fc.property(locales, fc.integer(), fc.constantFrom(1, 100, 1000), (locale, whole, scale) => {
      expect(read((whole / scale).toLocaleString(locale), locale).records).toEqual([{ n: whole / scale }]);
    }),
    1000,
  );
});
