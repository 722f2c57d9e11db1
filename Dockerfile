FROM python:3.11-slim
# PyPI's torch brings gigabytes of CUDA libraries that Glossator does not use.
RUN pip install --no-cache-dir torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --create-home glossator && install -d -o glossator /data
USER glossator
ENV GLOSSATOR_DATA=/data NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8000
CMD ["glossator", "serve", "--host", "0.0.0.0"]
