from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("crowd", "0005_earlier_pay")]

    operations = [
        migrations.RenameField("campaign", "reviewed", "changes_seen"),
        migrations.RenameField("campaign", "next_review", "next_update"),
    ]
