# A row for each variant in a Next.js shop, from the data that its pages embed. No browser is needed.
version: 1
name: nextjs
owner: data@example.com
purpose: List the shop's variants and their stock.
agent: { token: ExampleBot, contact: https://example.com/bot }
scope: { origins: [https://shop.example.com], paths: ["/shop/*", "/product/*"] }

start:
  - { url: https://shop.example.com/shop/1, page: list }

pages:
  list:
    follow:
      - { css: .card a, page: product }
      - { css: "a[rel=next]", page: list }
  product:
    fields:
      name: { css: "#__NEXT_DATA__", json: $.props.pageProps.product.name }
    each:
      - css: "#__NEXT_DATA__"
        json: $.props.pageProps.product.variants[*]
        fields:
          sku: { json: $.sku, required: true }
          finish: $.finish
          price: $.price
          inStock: $.inStock
