"""Model-written sentences that could come from any folktale. They stand in for a collection that is small."""

SENTENCES = """\
Once upon a time there was a poor man who lived with his wife at the edge of a village.
There was once a king who had three sons, and the youngest was thought a fool.
An old woman had an only daughter, and they had hardly enough to live on.
One day he said to his mother, "I am going out into the world to seek my fortune."
So he set off, and walked and walked until he came to a great wood.
When evening came he saw a light a long way off, and went towards it.
He knocked at the door, and an old woman came out and asked what he wanted.
"Good day," said the lad. "Good day to you," said the man. "Where are you going?"
"What is the matter? Why are you crying?" he asked her.
"Oh, that is easily done," said she. "Only do as I tell you."
"No," he answered, "I will not do that for anything in the world."
"Very well," said the king, "you shall have it if you can do it by tomorrow."
Then she told him all that had happened, from beginning to end.
The next morning he got up early and went on his way.
On the second day it went just the same as on the first.
The third time he was more careful, and did just as he had been told.
When the king heard this he was very angry, and sent for him at once.
The princess looked out of the window and wondered who the stranger could be.
The girl was very frightened and did not know what to do.
She sat down by the side of the road and began to weep bitterly.
As soon as he had gone, she took it and hid it away.
After a while the husband came home and asked for his supper.
"Wife," said he, "what have you been doing all day?"
His brothers laughed at him, but he paid no heed to them.
The father would not hear of it, but the boy begged so hard that at last he let him go.
He had not gone far when he met a little old man with a grey beard.
They ate and drank, and then they lay down and went to sleep.
In the middle of the night he heard a great noise, and woke up.
He looked all about him, but there was nobody to be seen.
At last they came to a castle, and the prince got down from his horse.
The servants ran and told their master what they had seen.
All the people of the town came out to look, and were greatly astonished.
He put it in his bag, threw it over his shoulder and went home.
"Give me that, and I will give you whatever you ask."
"If you do not tell me the truth, I will kill you."
"Do not be afraid. Come with me, and I will help you."
"Who is there?" cried a voice from inside. "It is I. Let me in."
"Ah," thought he to himself, "if only I had known that before!"
The poor fellow thanked him and promised that he would not forget.
So it went on for a long time, and a year and a day passed by.
Now it happened that a rich merchant was passing that way.
The farmer went out to his field as usual, and thought no more about it.
A fox was going along one day when he met his neighbour.
"Brother," said the other, "that is not the way to do it."
Off he ran as fast as his legs could carry him, and the others after him.
She went down to the water, and there she stayed until the sun had set.
He took her by the hand and led her into a beautiful room.
The queen was so glad that she could hardly speak.
But when he came back, it was gone, and he could not find it anywhere.
The woman went to the house and asked whether she might stay the night.
Scarcely had he said the words when it stood before him.
They talked it over among themselves, and agreed that it was the best thing to do.
He gave him a great deal of money, and sent him away.
"My dear child," said the mother, "take care, and come back soon."
The young man did so, and everything turned out as the old man had said.
And with that he fell down dead, and that was the end of him.
Then the wedding was held, and they lived happily to the end of their days.
And if they have not died, they are living there still.
""".splitlines()
