echo '{"labels":{"team":"web"},"zones":["a","b","c"],"owner":null}' > settings.json
