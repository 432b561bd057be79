// How shops word things, in their markup (the `_NAMES`) and for their readers. All of it is in lower case.
import { anyOf, wording } from '../names.js';

export const OTHERS_NAMES = wording(`
  related|relateds|up-?sells?|cross-?sell(?:s|ing)?|x-?sell|recommend(?:ed|ations?)|recos?|similar|suggest(?:ed|ions?)
  recently|last-?(?:seen|viewed)|viewed|also-(?:bought|like|viewed|purchased)|bought-together|accessories|sponsored
  best-?sellers?|featured-products|product-miniature|products-(?:grid|list|slider|carousel)|complementary
  product-(?:carousel|tile)|mini-?(?:cart|basket|bag)|(?:header|drawer|dropdown|ajax|side|layer|block)-?(?:cart|basket)
  (?:cart|basket)-(?:drawer|dropdown|preview|summary|total|notification|popup)|mega-?menu|breadcrumbs?|site-footer`);

export const OTHERS_HEADING = new RegExp(
  `^${anyOf(`
  (?:related|similar|recommended|other|more|featured) (?:products|items)|you (?:may|might) also|customers (?:who|also)
  (?:frequently|often) bought|recently viewed|(?:people|others) also|complete the look|goes well with|pairs well with
  ähnliche (?:artikel|produkte)|kunden kauften|das könnte (?:ihnen|dir)|zuletzt angesehen|produits (?:similaires|associés)
  vous (?:aimerez|pourriez)|(?:productos|produtos) (?:relacionados|similares)|también te|prodotti (?:correlati|simili)
  gerelateerde producten|podobne produkty|produkty powiązane|похожие товары|с этим товаром|関連商品|相關商品|相关商品`)}`,
);

export const HIDDEN_NAMES =
  /(?:^|\s)(?:hidden|hide|d-none|is-hidden|(?!overflow)\w+-hidden)(?![^\s])(?!.*(?:block|flex|inline))/;

export const BUY_NAMES = wording(
  'add-?(?:to|2)?-?(?:cart|basket|bag)|buy-?(?:now|button|btn)|(?:btn|button)-(?:buy|cart)|product-form-submit',
);

export const BUY = wording(`
  add to (?:shopping )?(?:cart|basket|bag|trolley)|buy (?:it )?now|^buy$|order now|pre-?order|place bid
  in den (?:warenkorb|einkaufswagen)|jetzt kaufen|ajouter au panier|acheter|(?:añadir|agregar) al? (?:carr\\w+|la \\w+)
  comprar|adicionar ao \\w+|aggiungi al carrello|acquista|in (?:de )?winkel\\w+|bestel(?:len)?|do koszyka|kup teraz
  do košíku|do košíka|koupit|kúpiť|kosárba|adaug[aă] [iî]n co[sșş]|lägg i (?:varu|kund)\\w+|köp|læg i kurv|kjøp|køb
  lisää (?:ostos)?koriin|sepete ekle|pievienot grozam|į krepšelį|lisa (?:ostu)?korvi|u košaricu|στο καλάθι|в корзину
  купить|купити|в кошик|купи|加入購物車|加入购物车|立即購買|立即购买|カートに入れる|カートに追加|장바구니|구매하기
  thêm vào giỏ|mua ngay|tambah ke keranjang|إلى السلة|הוספה לסל|הוסף לסל`);

const PRICE = `price|prices|pricing|preis|prix|precio|preço|preco|prezzo|prijs|pris|hinta|cena|kaina|hind|ár|pre[tțţ]
  fiyat[iı]?|harga|giá|τιμή|цена|ціна|стоимость|價格?|价格?|価格|가격|판매가|السعر|מחיר`;

export const PRICE_NAMES = /price|preis|prix|precio|preco|prezzo|prijs|\b(?:pris|cena|pret|fiyat|cost|money|amount)\b/;
export const PRICE_LABEL = new RegExp(`${anyOf(PRICE)}(?:[^\\d:：]{0,14}[:：])?[ :：]*$`);

/** The price to pay, where a page shows more than one. */
export const CURRENT_NAMES = wording(
  'current|final|special|sales?|now|new|our|ourprice|actual|offer|deal|promo|discounted|reduced|main|selling',
);
export const CURRENT_LABEL = wording(
  'now|only|(?:our|your|sale|special|current) price|jetzt|nur|maintenant|ahora|agora|nu|特價|特价|優惠價|促销价',
);

/** The price to pay when there is no offer, and the old one when there is. */
export const USUAL_NAMES = wording('regular|list|retail|normal|standard|base|full|member|club|min|max');
export const USUAL_LABEL = wording(
  '(?:regular|normal|standard|member|club) price|reg|normalpreis|prix (?:normal|habituel)',
);

export const BEFORE_TAX = wording(`
  (?:ex|exc|excl|excluding|without|plus)\\.? (?:tax|vat|gst|btw|moms)|netto|ht|hors taxes?|sin iva|iva esclusa|bez (?:dph|pdv|pvn)`);

export const OTHER_AMOUNT_NAMES = wording(`
  old|oldprice|was|wasprice|strike(?:d|out|through)?|struck|crossed|line-?through|compare|rrp|msrp|uvp|original|previous
  prev|before|former|list-?price|price-list|barre|tachado|streichpreis|pseudo-?price|savings?|save|saved|economy
  discount-(?:amount|value|badge|difference)|reduction|shipping|delivery|postage|versand|frete|instal+ments?|monthly
  per-month|financ(?:e|ing)|credit|cuotas?|parcel(?:a|as|ado|amento)|leasing|klarna|afterpay|affirm|sezzle|unit-price
  price-(?:per-)?unit|per-unit|grundpreis|ecotax|deposit|coupon|voucher|cashback|points|warranty|subtotal|tier|filter`);

/** Words just before an amount that is not the price. */
export const OTHER_AMOUNT_BEFORE = new RegExp(
  `${anyOf(`
  was|rrp|msrp|srp|(?:list|retail|old|original|previous) price(?: was)?|originally|compare at|reduced from|worth|value
  save|saving|savings|discount|over|above|under|spend|up to|shipping|delivery|postage|deposit|estimate|subtotal|fee
  (?:payments|instal+ments) (?:of|from)|as low as|statt|uvp|vorher|ehemals|sparen|sparst|ersparnis
  versand(?:kosten)?|grundpreis|au lieu de|économisez|économie|prix conseillé|ancien prix|livraison|dont|antes|ahorras?
  env[ií]o|frete|economize|(?:cuotas|parcelas|vezes|fois|rate|raten)(?: [^ ]+){0,3}|anziché|listino|risparmi[ao]?|spedizione
  adviesprijs|bespaar|verzendkosten|taniej o|oszczędzasz|dostawa|najniższa cena[^:]*|ušetříte|doprava|экономия|скидка
  доставка|старая цена|原價|原价|定價|市價|建議售價|運費|运费|滿|满|送料|定価|배송비|\\d+ ?[x×](?: de| di)?`)}[ :：.(*-]*$|[+−] ?$`,
);

/** Words just after one. */
export const OTHER_AMOUNT_AFTER = new RegExp(
  `^ ?\\*? ?(?:${anyOf(`
  off|discount|cashback|credit|saved|or more|(?:for )?(?:shipping|delivery|postage)$|monthly|p/m|rabatt|gespart|mtl|monatlich
  de (?:réduction|remise|descuento|desconto)|di sconto|korting|livraison$|versand$|以上|[x×] ?\\d+ ?(?:months?|mo|期|мес)`)}|` +
    `(?:/|per |a |pro |par |al |por |în |в )\\s?${anyOf(`
  mo|mth|months?|wk|weeks?|monat|mois|mes|mês|mese|maand|mies|mc|měs|lun[aă]|мес|месяц|月|期`)})`,
);

/** A price for a measure is the price only where nothing is sold by the piece. */
export const PER_MEASURE = new RegExp(
  `^ ?\\*? ?(?:/|per |pro |par |al |le )\\s?\\d* ?${anyOf('k?g|m?l|lit[er]{2}|oz|lb|m|кг|л')}`,
);

export const SOLD_OUT = wording(`
  out of stock|sold out|(?:currently|temporarily) unavailable|no longer available|not in stock|ausverkauft
  nicht (?:mehr )?(?:auf lager|lieferbar|verfügbar|vorrätig)
  rupture de stock|épuisée?|indisponible|agotado|sin stock|no disponible|esgotado|indisponível|esaurito
  non disponibile|uitverkocht|niet (?:op voorraad|leverbaar)|niedostępny|brak w magazynie|vyprodáno|vypredané|není skladem
  stoc epuizat|elfogyott|slut i lager|slutsåld|udsolgt|utsolgt|tükendi|stokta yok|нет в наличии|немає в наявності
  εξαντλήθηκε|售完|缺貨|缺货|售罄|在庫切れ|売り切れ|품절|hết hàng`);

export const IN_STOCK = wording(`
  in stock|auf lager|sofort (?:lieferbar|verfügbar)|vorrätig|en stock|em estoque|disponibilità immediata|op voorraad
  w magazynie|skladem|skladom|na sklade|[iî]n stoc|raktáron|i lager|på lager|varastossa|stokta|в наличии|в наявності
  有貨|有货|現貨|在庫あり|còn hàng`);

export const PRE_ORDER = wording('pre-?order|vorbestell\\w+|précommande\\w*|preventa|preordina|предзаказ|預購|予約');

export const SKU_LABEL = anyOf(`
  sku(?: code| id| no| number)?|(?:product|item|article|art|stock|catalog(?:ue)?|cat|style)\\.? ?(?:code|number|num|no|nr|id|ref|#)
  ref(?:erence)?(?: no| number)?|art(?:ikel)?\\.?[- ]?(?:nummer|nr|code)|(?:bestell|produkt|vare|tuote)-?(?:nummer|nr|numero)
  réf(?:érence)?(?: produit| article)?|code (?:produit|article)|ugs|refer[eê]ncia|riferimento
  c[oó]d(?:igo|ice)?\\.?(?: del?| do)?(?: (?:produ[ct]+o|prodotto|art[ií]c[ou]lo|produs))?|productcode|nr\\.? (?:ref|kat|art)
  numer (?:referencyjny|katalogowy|artykułu)|indeks|k[oó]d(?: produktu| towaru| zboží| tovaru)?|katalogové číslo|cikkszám
  (?:produkta|preces) kods|prekės kodas|tootekood|šifra(?: artikla| proizvoda)?|(?:ürün|stok) kodu|κωδικός(?: προϊόντος)?
  артикул|арт|код(?: товар[ау])?|商品(?:編號|编号|番号|コード|貨號)|貨號|货号|品番|상품 ?(?:코드|번호)|mã (?:sản phẩm|sp)|מק"ט`);

/** Labels that a shop's code has only when it has no better one. */
export const WEAK_SKU_LABEL = anyOf(
  '(?:model|part)(?: no| number| #)?|mpn|(?:post|listing|ad) id|item|code|modell|modèle|modelo',
);

/** Before `code`, these make it no product's. */
export const OTHER_CODE =
  /(?:promo|coupon|discount|voucher|use|with|zip|post|postal|tariff|colou?r|manufacturer|bar) ?$/;

export const SKU_NAMES = wording(
  'sku|(?:product|item|article)-?(?:code|number|reference|ref)|order-?number|art-?(?:nr|no)|articul',
);

export const BRAND_LABEL = anyOf(`
  brand|brands|manufacturer|vendor|marke|hersteller|marque|fabricant|marca|fabricante|produttore|merk|marka|producent
  značka|výrobce|výrobca|márka|varumärke|mærke|бренд|производитель|виробник|品牌|ブランド|メーカー|브랜드`);

export const BRAND_NAMES = wording('product-(?:\\w+-)?(?:brand|vendor|manufacturer)|(?:brand|manufacturer)-name');
