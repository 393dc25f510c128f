FROM python:3.13-slim
ENV PYTHONUNBUFFERED=1 KATARIBE_HOME=/data
# `postgres,ginza` adds the Japanese parser.
ARG EXTRAS=postgres
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[$EXTRAS]" \
    && useradd --uid 1000 --create-home kataribe \
    && install -d -o kataribe -m 700 /data
USER kataribe
WORKDIR /data
VOLUME /data
EXPOSE 8000
# gunicorn takes its number of processes from WEB_CONCURRENCY.
ENV WEB_CONCURRENCY=2
CMD ["gunicorn", "kataribe.site.wsgi:application", "--bind", "0.0.0.0:8000", "--threads", "4", "--keep-alive", "130"]
