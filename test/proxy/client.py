"""python client.py LIBRARY URL...: asks for each URL as the library does by default, and prints the statuses."""
import sys


def with_urllib(url):
    import urllib.request

    try:
        return urllib.request.urlopen(url).status
    except urllib.error.HTTPError as error:
        return error.code


def with_requests(url):
    import requests

    return requests.get(url).status_code


def with_httpx(url):
    import httpx

    return httpx.get(url, follow_redirects=True, timeout=60).status_code


def crawl(urls):
    import scrapy
    from scrapy.crawler import CrawlerProcess

    statuses = {}

    class Spider(scrapy.Spider):
        name = "shop"
        start_urls = urls

        def parse(self, response):
            statuses[response.meta.get("redirect_urls", [response.url])[0]] = response.status

    process = CrawlerProcess({"HTTPERROR_ALLOW_ALL": True, "LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False})
    process.crawl(Spider)
    process.start()
    return [statuses.get(url) for url in urls]


library, *urls = sys.argv[1:]
print(*(crawl(urls) if library == "scrapy" else map(globals()[f"with_{library}"], urls)))
