apiVersion: v2
name: shop
description: Settings for the shop. A real chart would add a Deployment that reads them.
version: 0.1.0
