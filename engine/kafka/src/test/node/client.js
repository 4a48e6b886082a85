// Uses the broker at the given address through kafkajs, and prints what it finds. ToolsTest runs it.
const { Kafka, CompressionTypes, logLevel } = require('kafkajs');

const topic = 'js';
const kafka = new Kafka({ brokers: [process.argv[2]], logLevel: logLevel.NOTHING });
const one = (value) => ({ topic, messages: [{ key: 'k', value }] });

async function write() {
  const plain = kafka.producer();
  const transactional = kafka.producer({ transactionalId: 'js', idempotent: true, maxInFlightRequests: 1 });
  await plain.connect();
  await transactional.connect();
  await plain.send(one('plain'));
  await plain.send({ ...one('packed'), compression: CompressionTypes.GZIP });
  for (const value of ['aborted', 'committed']) {
    const transaction = await transactional.transaction();
    await transaction.send(one(value));
    await (value === 'aborted' ? transaction.abort() : transaction.commit());
  }
  await plain.send(one('last'));
  await plain.disconnect();
  await transactional.disconnect();
}

async function read() {
  const consumer = kafka.consumer({ groupId: 'js', maxWaitTimeInMs: 50 });
  const values = [];
  await consumer.connect();
  await consumer.subscribe({ topic, fromBeginning: true });
  await new Promise((resolve, reject) => {
    consumer.on(consumer.events.CRASH, (event) => reject(event.payload.error));
    consumer.on(consumer.events.END_BATCH_PROCESS, () => values.includes('last') && resolve());
    consumer.run({ eachMessage: async ({ message }) => values.push(message.value.toString()) }).catch(reject);
  });
  await consumer.disconnect();
  return values;
}

async function main() {
  const admin = kafka.admin();
  await admin.connect();
  await admin.createTopics({ topics: [{ topic, numPartitions: 1 }] });
  console.log(`topics ${await admin.listTopics()}`);
  await write();
  console.log(`read ${await read()}`);
  const [offsets] = await admin.fetchOffsets({ groupId: 'js', topics: [topic] });
  console.log(`offset ${offsets.partitions[0].offset}`);
  await admin.disconnect();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
