# yaml-language-server: $schema=../suite.schema.json
# Customers, their orders, charges and refunds: six tools that yield most kinds of task.
# miscall run suites/shop-tasks.yaml --base-url URL --model A
name: shop-tasks
tools: tools/shop-tasks.json
generate: 100
mix: { task: 1 }
