# Every page of a Sphinx manual's section, as Markdown.
version: 1
name: docs-as-markdown
owner: data@example.com
purpose: Search the tutorial offline.
agent: { token: ExampleBot, contact: https://example.com/bot }
scope: { origins: [https://docs.example.com], paths: ["/tutorial/*"] }

start:
  - { url: https://docs.example.com/tutorial/index.html, page: guide }

pages:
  guide:
    fields:
      url: { response: url }
      title: { css: h1, without: a.headerlink }
      markdown: { css: "[role=main]", type: markdown, without: a.headerlink, required: true }
    follow:
      - { match: "/tutorial/*", page: guide }
