# Looks up each URL in a spreadsheet. The row's other columns pass into its record.
version: 1
name: url-list
owner: data@example.com
purpose: Compare the shop's prices with ours.
agent: { token: ExampleBot, contact: https://example.com/bot }
scope: { origins: [https://shop.example.com], paths: ["/product/*"] }

start:
  - { urls: url-list.csv, page: product }

pages:
  product:
    fields:
      name: h1
      price: { css: .price, type: number, required: true }
