# Every post of a WordPress site, from its REST API.
version: 1
name: wordpress-api
owner: data@example.com
purpose: List the blog's posts.
agent: { token: ExampleBot, contact: https://example.com/bot }
scope: { origins: [https://blog.example.com], paths: ["/wp-json/wp/v2/posts*"] }

start:
  - { url: "https://blog.example.com/wp-json/wp/v2/posts?per_page=20", page: posts }

pages:
  posts:
    each:
      - json: $[*]
        fields:
          id: $.id
          title: { json: $.title.rendered, stripTags: true, required: true }
          published: { json: $.date, type: date }
          url: $.link
          body: { json: $.content.rendered, type: markdown }
    follow:
      - { linkHeader: next, page: posts }
