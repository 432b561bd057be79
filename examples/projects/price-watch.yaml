# Reads prices each night under "mayfetch schedule". "mayfetch export --changes" then lists what moved.
version: 1
name: price-watch
owner: data@example.com
purpose: Learn when a price changes.
agent: { token: ExampleBot, contact: https://example.com/bot }
scope: { origins: [https://shop.example.com], paths: ["/shop/*"] }

start:
  - { url: https://shop.example.com/shop/1, page: list }

pages:
  list:
    each:
      - css: .card
        fields:
          url: { css: a, attribute: href }
          name: a
          price: { css: .price, type: number, required: true }
    fields:
      seen: { response: time } # not a change
    follow:
      - { css: "a[rel=next]", page: list }

key: url
schedule: { cron: "30 4 * * *", timezone: UTC }
retention: { age: 90d }
webhook: { url: https://hooks.example.com/mayfetch, accepted: true }
