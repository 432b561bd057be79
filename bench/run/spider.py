# Scrapy with nothing to slow it: no delay, log, cache or console. It obeys robots.txt, as a new project does.
import json
import resource
import sys

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

job = json.loads(sys.argv[1])
css = job["css"]


class Shop(Spider):
    name = "shop"
    start_urls = [job["start"]]

    def parse(self, response):
        if "/list/" in response.url:
            yield from response.follow_all(css=css["links"])
        else:
            yield {
                "name": response.css(css["name"] + "::text").get(),
                "price": float(response.css(css["price"] + "::text").get()[1:]),
                "image": response.css(css["image"] + "::attr(src)").get(),
            }


process = AsyncCrawlerProcess({
    "CONCURRENT_REQUESTS": job["concurrency"],
    "CONCURRENT_REQUESTS_PER_DOMAIN": job["concurrency"],
    "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": True,
    "LOG_LEVEL": "ERROR",
    "TELNETCONSOLE_ENABLED": False,
    "FEEDS": {"rows.jsonl": {"format": "jsonlines"}},
})
process.crawl(Shop)
process.start()

usage = resource.getrusage(resource.RUSAGE_SELF)
with open("usage.json", "w") as file:
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    json.dump({"cpuSeconds": usage.ru_utime + usage.ru_stime, "peakBytes": peak}, file)
