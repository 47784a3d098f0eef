mkdir -p dist && touch dist/app.1a2b.js dist/index.html
