// Shortest routes over a road map that passes through JSON and regular expressions. The argument is the number of maps.
var seed = 7;
function random(bound) {
  seed = (seed * 16807) % 2147483647;
  return seed % bound;
}

function Heap(less) {
  this.items = [];
  this.less = less;
}
Heap.prototype.push = function (item) {
  var at = this.items.length;
  for (; at > 0 && this.less(item, this.items[(at - 1) >> 1]); at = (at - 1) >> 1) {
    this.items[at] = this.items[(at - 1) >> 1];
  }
  this.items[at] = item;
};
Heap.prototype.pop = function () {
  var items = this.items, first = items[0], last = items.pop(), at = 0;
  for (var child = 1; child < items.length; child = 2 * at + 1) {
    if (child + 1 < items.length && this.less(items[child + 1], items[child])) child++;
    if (!this.less(items[child], last)) break;
    items[at] = items[child];
    at = child;
  }
  if (items.length > 0) items[at] = last;
  return first;
};

function writeMap(towns) {
  var lines = [];
  for (var road = 0; road < towns * 4; road++) {
    lines.push("town" + (road % towns) + " -> town" + random(towns) + " (" + (1 + random(900) / 10).toFixed(1) + " km)");
  }
  return lines.join("\n");
}

function readMap(text) {
  var roads = {};
  text.split("\n").forEach(function (line) {
    var parts = /^(\w+) -> (\w+) \(([\d.]+) km\)$/.exec(line);
    (roads[parts[1]] = roads[parts[1]] || []).push({ to: parts[2], length: parseFloat(parts[3]) });
  });
  return JSON.parse(JSON.stringify(roads));
}

function distancesFrom(start, roads) {
  var known = {}, open = new Heap((a, b) => a.distance < b.distance);
  open.push({ town: start, distance: 0 });
  while (open.items.length > 0) {
    let next = open.pop();
    if (next.town in known) continue;
    known[next.town] = next.distance;
    roads[next.town].forEach(road => open.push({ town: road.to, distance: next.distance + road.length }));
  }
  return known;
}

var farthest = new java.util.TreeMap(), total = 0;
for (var round = 0; round < Number(arguments[0]); round++) {
  var distances = distancesFrom("town0", readMap(writeMap(300)));
  var towns = Object.keys(distances).sort((a, b) => distances[b] - distances[a] || (a < b ? -1 : 1));
  total += towns.reduce((sum, town) => sum + distances[town], 0);
  farthest.put(towns[0], distances[towns[0]].toFixed(1));
}
try {
  distancesFrom("nowhere", {});
} catch (error) {
  print(error.name);
}
print(total.toFixed(1), farthest.size(), farthest.firstEntry());
