import { Icon } from '../ui/icon.tsx';
import { PageHead } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { openNewLink } from './link-form.tsx';
import { LinkList } from './link-list.tsx';

const NoLinks = () => (
  <Empty icon="link" title="No links yet">
    <p>Make your first one, or bring your links from another shortener.</p>
    <div class="cluster">
      <button class="button primary" onClick={openNewLink}>
        Create a link
      </button>
      <a class="button" href="app/transfer">
        Import a file
      </a>
    </div>
  </Empty>
);

export const LinksPage = () => (
  <>
    <PageHead title="Links">
      <button class="button primary" onClick={openNewLink}>
        <Icon name="plus" /> New link
      </button>
    </PageHead>
    <LinkList path="/links" empty={<NoLinks />} />
  </>
);
