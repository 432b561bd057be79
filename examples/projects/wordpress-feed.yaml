# Every post of a WordPress site, from its RSS feed.
version: 1
name: wordpress-feed
owner: data@example.com
purpose: List the blog's posts.
agent: { token: ExampleBot, contact: https://example.com/bot }
scope: { origins: [https://blog.example.com], paths: ["/feed/*"] }

start:
  - { url: "https://blog.example.com/feed/?paged={n}", range: { from: 1 }, page: feed } # until a 404

pages:
  feed:
    each:
      - css: item
        fields:
          title: { css: title, required: true }
          published: { css: pubDate, type: date }
          url: link
          categories: { css: category, multiple: true }
          body: { css: 'content\:encoded', type: markdown }
