# A list that a script draws, and that grows at each click on a button.
version: 1
name: load-more
owner: data@example.com
purpose: List the shop's products.
agent: { token: ExampleBot, contact: https://example.com/bot }
scope: { origins: [https://shop.example.com], paths: ["/catalog/*"] }

driver: fulljs

start:
  - { url: https://shop.example.com/catalog/, page: list }

pages:
  list:
    marker: .card # the page is read once this is there
    interactions:
      - { clickMore: button.more, max: 20 }
    each:
      - css: .card
        fields:
          name: { css: h2, required: true }
