FROM python:3.13-slim
COPY server.py .
USER nobody
CMD ["python", "server.py"]
