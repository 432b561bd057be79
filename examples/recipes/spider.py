# An ordinary Scrapy spider, with no robots.txt and no delay of its own. Run it under mayfetch:
#   mayfetch exec --agent ExampleBot --contact bot@example.com -- scrapy runspider spider.py -a site=https://example.com/ -o items.jsonl
import scrapy


class Titles(scrapy.Spider):
    name = "titles"

    def __init__(self, site):
        super().__init__(start_urls=[site])

    def parse(self, response):
        yield {"url": response.url, "title": response.css("h1::text").get()}
        yield from response.follow_all(css="main a")
