apiVersion: v2
name: probe
version: 1.1.0
